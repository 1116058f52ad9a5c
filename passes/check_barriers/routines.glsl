// Records what an access touches. spvmod/instrument/format/touches.py describes tables, plans, blocks and rooms.
// After an edit, run tools/compile_routines.py.
#version 450
#extension GL_EXT_control_flow_attributes : require

layout(binding = 0) buffer SpvmodRecords { uint words[]; };

uint descriptor_plan(const uint table, const uint element) {
    return table != 0u && element < words[table] ? words[table + 1u + element] : 0u;
}

// Where a plan's room starts, or 0; and how many cells its bitmaps have. It marks the block as used.
uvec2 open_room(const uint plan, const uint block) {
    if (plan == 0u) return uvec2(0u);
    words[block] = words[plan + 2u];
    return uvec2(block + words[plan], words[plan + 1u]);
}

// The access is `size` long on the first axis, which starts at `position`, and 1 on the others.
void touch(const uint room, const uint cells, const uint site, const uint axes, const uint cell_size,
           const uint position, const uint size, const uint x, const uint y, const uint z) {
    if (room != 0u && size != 0u) {
        uint head = 2u * axes, own = room + site * (head + (cells + 31u) / 32u);
        uint first = position / cell_size, end = min((position + size - 1u) / cell_size + 1u, cells);
        uint steps = head + (first < end ? (end + 31u) / 32u - first / 32u : 0u);
        // A driver compiles a copy of this for each call, and one loop for all the words is the least code.
        [[dont_unroll]] for (uint step = 0u; step < steps; step++) {
            uint start = step < 2u ? position : step < 4u ? x : step < 6u ? y : z;
            uint word = first / 32u + step - head, low = max(first, 32u * word), high = min(end, 32u * word + 32u);
            uint at = own + (step < head ? step : head + word), old = words[at];
            if (step < head) {
                uint bound = step % 2u == 0u ? ~start : start + (step == 1u ? size : 1u);
                if (old < bound) atomicMax(words[at], bound);
            } else {
                uint bits = ~0u >> 32u - (high - low) << low % 32u;
                if ((old & bits) != bits) atomicOr(words[at], bits);
            }
        }
    }
}

void main() {}
