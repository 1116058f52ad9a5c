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
const uint FILL = 0, COPY = 1, DRAIN = 2, COPY_BYTES = 3, RESAMPLE = 4, SKIP_IF = 5, SKIP_UNLESS_COUNTED = 6;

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
