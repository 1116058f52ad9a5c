// Does a list of jobs from commands/jobs.py, in order. One workgroup runs it, so a barrier is enough between them.
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(local_size_x = 128) in;
layout(buffer_reference, buffer_reference_align = 4) coherent buffer Words { uint at[]; };
layout(constant_id = 0) const uint RECORDS_LOW = 0;
layout(constant_id = 1) const uint RECORDS_HIGH = 0;
layout(push_constant) uniform Where { uint cell, ordinal; };

const uint CELLS = 65536, JOB_WORDS = 8;
const uint FILL = 0, COPY = 1, DRAIN = 2, COPY_BYTES = 3, RESAMPLE = 4, SKIP_IF = 5, SKIP_UNLESS_COUNTED = 6, CHECK_DRAWS = 7;

uvec2 plus(uvec2 a, uvec2 b) {
    uint carry, low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

// Each invocation makes whole words of the target, so no two write the same one.
void copy_bytes(uvec2 from, uvec2 to, uint count) {
    Words source = Words(uvec2(from.x & ~3u, from.y)), target = Words(uvec2(to.x & ~3u, to.y));
    uint lead = to.x & 3u;
    for (uint i = gl_LocalInvocationIndex; 4 * i < lead + count; i += gl_WorkGroupSize.x) {
        uint word = target.at[i];
        for (uint byte = max(4 * i, lead); byte < min(4 * i + 4, lead + count); byte++) {
            uint read = byte - lead + (from.x & 3u);
            word = bitfieldInsert(word, source.at[read / 4] >> 8 * (read % 4), int(8 * (byte % 4)), 8);
        }
        target.at[i] = word;
    }
}

// Whether any of a list of slots has a count. A record's second word leads to its slots, if it has any.
bool has_counted(Words records, Words record, uint list) {
    uint slots = record.at[1], counts = 0;
    for (uint i = 1; slots != 0 && i <= records.at[list]; i++) counts |= records.at[slots + records.at[list + i]];
    return counts != 0;
}

shared uint first_outside, outside;

// The words of a plan, from vertex_bounds.py. A length and a divisor follow for each buffer that goes by instance.
const uint POSITION = 0, STRIDE = 1, COUNT_ADDRESS = 2, INDEX_BYTES = 4, INDEX_ADDRESS = 5, INDEXES = 7, RESTARTS = 8;
const uint VERTICES = 9, CAPACITY = 10, INSTANCE_BUFFERS = 11;

bool passes(uint first, uint count, uint length) { return first >= length || count > length - first; }

uint index_at(Words plan, uint position) {
    uint bytes = plan.at[INDEX_BYTES], low = plan.at[INDEX_ADDRESS], byte = (low & 3u) + bytes * position;
    uint word = Words(uvec2(low & ~3u, plan.at[INDEX_ADDRESS + 1])).at[byte / 4];
    return word >> 8 * (byte % 4) & ~0u >> 32 - 8 * bytes;
}

// Adds the first of the draws that goes past a buffer to the faults, behind their count of words.
void check_draws(Words draws, uint count, Words plan, Words faults) {
    uint bytes = plan.at[INDEX_BYTES], vertices = plan.at[VERTICES], indexes = plan.at[INDEXES];
    uvec2 count_address = uvec2(plan.at[COUNT_ADDRESS], plan.at[COUNT_ADDRESS + 1]);
    if (count_address != uvec2(0)) count = min(count, Words(count_address).at[0]);
    for (uint draw = 0, at = 0; draw < count; draw++, at += plan.at[STRIDE]) {
        uint drawn = draws.at[at], instances = draws.at[at + 1], first = draws.at[at + 2];
        uint offset = bytes != 0 ? draws.at[at + 3] : 0, first_instance = draws.at[at + 3 + min(bytes, 1)];
        if (drawn == 0 || instances == 0) continue;
        bool is_faulty = passes(first, drawn, bytes != 0 ? indexes : vertices);
        for (uint i = 0; i < plan.at[INSTANCE_BUFFERS]; i++) {
            uint length = plan.at[INSTANCE_BUFFERS + 1 + 2 * i], divisor = plan.at[INSTANCE_BUFFERS + 2 + 2 * i];
            is_faulty = is_faulty || passes(first_instance, divisor != 0 ? (instances - 1) / divisor + 1 : 1, length);
        }
        if (gl_LocalInvocationIndex == 0) first_outside = ~0u, outside = 0;
        barrier();
        uint held = bytes != 0 && vertices != ~0u && first < indexes ? min(drawn, indexes - first) : 0;
        for (uint i = gl_LocalInvocationIndex; i < held; i += gl_WorkGroupSize.x) {
            uint index = index_at(plan, first + i);
            if (index + offset < vertices || (plan.at[RESTARTS] != 0 && index == ~0u >> 32 - 8 * bytes)) continue;
            atomicMin(first_outside, i);
            atomicAdd(outside, 1);
        }
        barrier();
        uint found = outside, position = first_outside;
        barrier();
        if (!is_faulty && found == 0) continue;
        uint used = gl_LocalInvocationIndex == 0 ? faults.at[0] : ~0u;
        if (used < plan.at[CAPACITY]) {
            uint index = found != 0 ? index_at(plan, first + position) : 0;
            uint fault[] = {plan.at[POSITION], drawn, instances, first, offset, first_instance, index, found};
            for (uint i = 0; i < fault.length(); i++) faults.at[1 + used + i] = fault[i];
            faults.at[0] = used + fault.length();
        }
        break;
    }
}

void main() {
    Words records = Words(uvec2(RECORDS_LOW, RECORDS_HIGH));
    uint list = ordinal;
    if (cell != CELLS) {
        uint table = records.at[2 * cell];
        list = ordinal < records.at[table] ? records.at[table + 1 + ordinal] : 0;
    }
    uint end = list + 1 + JOB_WORDS * records.at[list];
    for (uint job = list + 1; job < end; job += JOB_WORDS) {
        uint kind = records.at[job], count = records.at[job + 1], value = records.at[job + 6], base = records.at[job + 7];
        uvec2 from = uvec2(records.at[job + 2], records.at[job + 3]);
        uvec2 to = plus(uvec2(records.at[job + 4], records.at[job + 5]), uvec2(records.at[base], records.at[base + 1]));
        Words source = Words(from), target = Words(to);
        uint first = gl_LocalInvocationIndex;
        if (kind == FILL) {
            for (uint i = first; i < count; i += gl_WorkGroupSize.x) target.at[i] = value;
        } else if (kind == COPY) {
            for (uint i = first; i < count; i += gl_WorkGroupSize.x) target.at[i] = source.at[i];
        } else if (kind == COPY_BYTES) {
            copy_bytes(from, to, count);
        } else if (kind == RESAMPLE) {
            for (uint i = first; i < count; i += gl_WorkGroupSize.x)
                target.at[i] = source.at[i / (value >> 16) * (value & 0xFFFFu)];
        } else if (kind == SKIP_IF) {
            job += source.at[0] != 0 ? JOB_WORDS * count : 0;
        } else if (kind == SKIP_UNLESS_COUNTED) {
            job += has_counted(records, source, value) ? 0 : JOB_WORDS * count;
        } else if (kind == CHECK_DRAWS) {
            check_draws(source, count, Words(plus(uvec2(RECORDS_LOW, RECORDS_HIGH), uvec2(4 * value, 0))), target);
        } else if (kind == DRAIN) {
            count = min(source.at[0], count) + value;
            for (uint i = 1 + first; i <= count; i += gl_WorkGroupSize.x) {
                target.at[i] = source.at[i];
                source.at[i] = 0;
            }
        }
        memoryBarrierBuffer();
        barrier();
        // Nothing else in this list reads these two words.
        if (kind == DRAIN && first == 0) {
            target.at[0] = count;
            source.at[0] = 0;
        }
    }
}
