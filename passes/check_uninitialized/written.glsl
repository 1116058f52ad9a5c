// The record of which bytes of a buffer, or texels of an image, have been written; bound_memory.py calls these functions.
// After an edit, run tools/compile_routines.py.
//
// It mirrors the memory: a byte is 0 until something writes the byte at the same offset, and 0xFF from then on. A texel
// counts as four bytes. `length` is in words, and what lies past it counts as written. Memory that is wholly unwritten
// and that is only read has no mirror; its `first` is 0.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_control_flow_attributes : require

layout(binding = 0) buffer SpvmodRecords { uint words[]; };

// A bit for each byte from `offset` on that is unwritten. `size` is at most 28.
uint unwritten_bytes(const uint first, const uint length, const uint offset, const uint size) {
    if (length == 0u) return 0u;  // the usual case. A CPU driver would run the loop once, with every lane masked.
    uint found = 0u, start = offset / 4u, end = min((offset + size + 3u) / 4u, length);
    [[dont_unroll]] for (uint at = start; at < end; at++) {
        uint word = atomicLoad(words[first == 0u ? 0u : first + at], gl_ScopeDevice, 0, 0);
        found |= (first == 0u ? 15u : (~word & 0x01010101u) * 0x10204080u >> 28u) << 4u * (at - start);
    }
    return found >> offset % 4u;
}

void mark_written(const uint first, const uint length, const uint offset, const uint size) {
    if (length == 0u || first == 0u) return;
    uint end = min((offset + size + 3u) / 4u, length);
    [[dont_unroll]] for (uint at = offset / 4u; at < end; at++) {
        uint below = max(offset, 4u * at) - 4u * at, above = 4u * at + 4u - min(offset + size, 4u * at + 4u);
        atomicOr(words[first + at], 0xFFFFFFFFu << 8u * below & 0xFFFFFFFFu >> 8u * above);
    }
}

void main() {}
