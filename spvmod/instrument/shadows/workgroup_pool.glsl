// Lends runs of pages to workgroups; workgroup_scratch.py calls these functions.
// After an edit, run tools/compile_routines.py.
//
// The ledger has a bit for each page, which is set while the page is lent. Then, for each page that starts a run, it
// counts the invocations that have yet to leave that run. Its last word is set once a workgroup has given up waiting.
#version 450
#extension GL_KHR_memory_scope_semantics : require

layout(binding = 0) buffer SpvmodRecords { uint words[]; };

const uint MAP_WORDS = 64u, GIVEN_UP = MAP_WORDS + 32u * MAP_WORDS;
// The wait is bounded, since a device need not let another workgroup advance, and may abandon one that holds pages.
const uint MOST_TRIES = 1u << 19;

uint low_bits(const uint count) {
    return 0xFFFFFFFFu >> (32u - count);
}

// Returns one more than the number of the run's first page, or 0 if there is no room.
uint claim_pages(const uint ledger, const uint pages, const uint invocations, const uvec3 group) {
    uint step = 1u << (findMSB(pages - 1u) + 1);
    uint scattered = (group.x + 257u * group.y + 8191u * group.z) * 40503u;
    uint tries = atomicLoad(words[ledger + GIVEN_UP], gl_ScopeDevice, 0, 0) == 0u ? MOST_TRIES : 32u * MAP_WORDS;
    for (uint turn = 0u; turn < tries; turn++) {
        // The first few runs serve a CPU, and stay in its cache. A GPU's thousands of workgroups then spread out.
        uint page = (turn < 4u ? turn : scattered + turn) * step % (32u * MAP_WORDS);
        uint at = ledger + page / 32u, wanted = low_bits(pages) << page % 32u;
        uint taken = atomicOr(words[at], wanted) & wanted;
        if (taken == 0u) {
            memoryBarrierBuffer();
            atomicExchange(words[ledger + MAP_WORDS + page], invocations);
            return page + 1u;
        }
        atomicAnd(words[at], taken | ~wanted);
    }
    atomicStore(words[ledger + GIVEN_UP], 1u, gl_ScopeDevice, 0, 0);
    return 0u;
}

void clear_words(const uint first, const uint count, const uint invocation, const uint invocations) {
    for (uint at = invocation; at < count; at += invocations) atomicStore(words[first + at], 0u, gl_ScopeWorkgroup, 0, 0);
}

// Each invocation calls this as it ends, with what claim_pages returned. The last one gives the pages back.
void leave_pages(const uint ledger, const uint pages, const uint claimed) {
    if (claimed == 0u) return;
    uint page = claimed - 1u;
    memoryBarrierBuffer();
    if (atomicAdd(words[ledger + MAP_WORDS + page], 0xFFFFFFFFu) == 1u) {
        memoryBarrierBuffer();
        atomicAnd(words[ledger + page / 32u], ~(low_bits(pages) << page % 32u));
    }
}

void main() {}
