// Lends runs of pages from a pool to workgroups; workgroup_scratch.py calls these functions.
// After an edit, run tools/compile_routines.py.
//
// The pool starts with a bit for each page, which is set while the page is lent. The first word of a run counts the
// invocations that have yet to leave it. Nobody ever waits here, since a device need not let another workgroup advance.
#version 450
#extension GL_KHR_memory_scope_semantics : require

layout(binding = 0) buffer SpvmodRecords { uint words[]; };

const uint MAP_WORDS = 64u;

uint low_bits(const uint count) {
    return 0xFFFFFFFFu >> (32u - count);
}

// Returns one more than the number of the run's first page, or 0 if there is no room.
uint claim_pages(const uint pool, const uint page_words, const uint pages, const uint invocations, const uvec3 group) {
    uint runs_in_word = 32u / pages, runs = MAP_WORDS * runs_in_word;
    uint scattered = (group.x + 257u * group.y + 8191u * group.z) * 40503u % 65536u;
    for (uint turn = 0u; runs != 0u && turn < runs + 4u; turn++) {
        // The first few runs serve a CPU, and stay in its cache. A GPU's thousands of workgroups then spread out.
        uint run = turn < 4u ? turn : (scattered + turn) % runs;
        uint at = run / runs_in_word, shift = run % runs_in_word * pages, wanted = low_bits(pages) << shift;
        if ((atomicLoad(words[pool + at], gl_ScopeDevice, 0, 0) & wanted) != 0u) continue;
        uint taken = atomicOr(words[pool + at], wanted) & wanted;
        if (taken == 0u) {
            uint page = 32u * at + shift;
            memoryBarrierBuffer();
            atomicExchange(words[pool + MAP_WORDS + page * page_words], invocations);
            return page + 1u;
        }
        atomicAnd(words[pool + at], ~(wanted & ~taken));
    }
    return 0u;
}

void clear_words(const uint first, const uint count, const uint invocation, const uint invocations) {
    for (uint at = invocation; at < count; at += invocations) atomicStore(words[first + at], 0u, gl_ScopeWorkgroup, 0, 0);
}

// Each invocation calls this as it ends, with what claim_pages returned. The last one gives the pages back.
void leave_pages(const uint pool, const uint page_words, const uint pages, const uint claimed) {
    if (claimed == 0u) return;
    uint page = claimed - 1u;
    memoryBarrierBuffer();
    if (atomicAdd(words[pool + MAP_WORDS + page * page_words], 0xFFFFFFFFu) == 1u) {
        memoryBarrierBuffer();
        atomicAnd(words[pool + page / 32u], ~(low_bits(pages) << page % 32u));
    }
}

void main() {}
