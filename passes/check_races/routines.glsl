// The device's side of CheckRaces. After an edit, run tools/compile_routines.py.
//
// A record of an access has two words. The stamp says who made the access and when, and alone decides whether two
// accesses race. The witness says which instruction it was and what it wrote. A stamp's fields are, from the top:
//
//     generation | workgroup | workgroup barriers passed | subgroup | subgroup barriers passed | invocation
//
// Two accesses are unordered exactly if the highest field in which their stamps differ is one that says who, and not
// when. The generation counts as when, so that neither zeros nor the records of earlier dispatches race with anything.
//
// A history is a few records of one kind of access to one cell. The first is the latest access. An access that takes
// the place of an unordered one moves that to a further record, chosen by the field in which the two differ. Whatever
// races with any earlier access then races with one that is still on record, in whichever order they ran.
//
// Most arguments are constants, so a driver keeps little of this code at each call.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_control_flow_attributes : require

layout(binding = 0) buffer SpvmodRecords { uint words[]; };

const uint NEVER = 0xFFFFFFFFu, SCATTER = 0x9E3779B1u;

// Clocks

struct Clock {
    uint stamp;
    uint who;     // the bits of a stamp that say who
    uvec2 tiers;  // a difference of at least this much sends a displaced record to the history's third or fourth place
    uint workgroup, workgroup_time, subgroup, subgroup_time, lane;  // the masks of the fields
    uint waits;   // how many barriers have been passed that do not order this memory
    bool has_stopped;
    uvec3 group_bits, first_group, local_size;  // what it takes to turn a stamp back into coordinates
};

Clock clocks[3];  // one for each kind of memory
uvec3 worst;      // that the current access has met so far: the verdict, the rival's stamp, and its site or else 0

uint low_bits(const uint count) {
    return (1u << count) - 1u;
}

uint lowest_bit(const uint mask) {
    return mask & -mask;
}

// The fields have the bits below the generation's lowest one. `time_bits` has how many the workgroup's and the subgroup's
// barriers could use. `counts` and `own` are the numbers of subgroups and of lanes, and which of those this invocation is.
void start_clock(
    const uint space, const uint generation, const uvec2 time_bits, const uvec3 groups, const uvec3 group,
    const uvec2 counts, const uvec2 own, const uvec3 first_group, const uvec3 local_size
) {
    uvec3 widths = uvec3(findMSB(groups - 1u) + 1);
    ivec2 member_bits = findMSB(counts - 1u) + 1, wanted = ivec2(time_bits), least = min(wanted, 12);
    int left = findLSB(generation) - member_bits.x - member_bits.y, needed = int(widths.x + widths.y + widths.z);
    int group_bits = min(needed, max(left - least.x - least.y, left / 4));
    left -= group_bits;
    int inner_bits = min(wanted.y, max(left - wanted.x, left / 2));
    int subgroup_at = member_bits.y + inner_bits, time_at = subgroup_at + member_bits.x;
    int group_at = time_at + left - inner_bits;

    // In a dispatch too large for the field, some workgroups share a number. That can hide a race, but never make one.
    uint number = group.x | (group.y | group.z << widths.y) << widths.x;
    number += (number >> group_bits) * SCATTER >> 8u;

    Clock clock;
    clock.workgroup = low_bits(group_bits) << group_at;
    clock.workgroup_time = low_bits(left - inner_bits) << time_at;
    clock.subgroup = low_bits(member_bits.x) << subgroup_at;
    clock.subgroup_time = low_bits(inner_bits) << member_bits.y;
    clock.lane = low_bits(member_bits.y);
    clock.stamp = generation | (number << group_at & clock.workgroup) | own.x << subgroup_at | own.y;
    clock.who = clock.workgroup | clock.subgroup | clock.lane;
    // Without barriers, one invocation is as far from another as any, and a single tier does.
    uint group_step = clock.workgroup == 0u || time_bits == uvec2(0u) ? NEVER : 1u << group_at;
    clock.tiers = time_bits.y != 0u ? uvec2(1u << subgroup_at, group_step) : uvec2(group_step, NEVER);
    clock.waits = 0u;
    clock.has_stopped = false;
    clock.group_bits = group_bits < needed ? uvec3(NEVER) : widths;
    clock.first_group = first_group;
    clock.local_size = local_size;
    clocks[space] = clock;
    worst = uvec3(0u);
}

// A field that is full stays so. Time has then stopped, so the fields below it no longer count as saying who.
void advance(const uint space, const uint stamp, const uint field, const bool may_fill) {
    uint next = may_fill && (stamp & field) == field ? stamp : stamp + lowest_bit(field);
    clocks[space].stamp = next;
    if (!may_fill) return;
    uint outer = clocks[space].workgroup_time, inner = clocks[space].subgroup_time;
    uint full = outer != 0u && (next & outer) == outer ? outer : (next & inner) == inner ? inner : 0u;
    uint who = clocks[space].workgroup | clocks[space].subgroup | clocks[space].lane;
    clocks[space].who = full == 0u ? who : who & -lowest_bit(full);
    clocks[space].has_stopped = clocks[space].has_stopped || full != 0u;
}

void pass_workgroup_barrier(const uint space, const bool may_fill) {
    advance(space, clocks[space].stamp & ~clocks[space].subgroup_time, clocks[space].workgroup_time, may_fill);
}

uint stamp_of(const uint space) {
    return clocks[space].stamp;
}

// `latest` is the highest stamp among those who meet here. Some may have passed barriers that the others went round.
void pass_subgroup_barrier(const uint space, const bool may_fill, const uint latest) {
    uint field = clocks[space].subgroup_time;
    advance(space, clocks[space].stamp & ~field | latest & field, field, may_fill);
}

void pass_other_barrier(const uint space) {
    clocks[space].waits++;
}

bool has_stopped(const uint space) {
    return clocks[space].has_stopped;
}

// The GlobalInvocationId that a stamp stands for, if subgroups are runs of invocations. All ones if it is not known.
uvec3 invocation_of(const uint space, const uint stamp) {
    uvec3 widths = clocks[space].group_bits, size = clocks[space].local_size;
    uint number = (stamp & clocks[space].workgroup) >> (uint(findLSB(clocks[space].workgroup)) & 31u);
    uvec3 group = uvec3(number, number >> widths.x, number >> widths.x >> widths.y) & (uvec3(1u) << widths) - 1u;
    uint index = stamp & clocks[space].lane | (stamp & clocks[space].subgroup) >> bitCount(clocks[space].subgroup_time);
    uvec3 local = uvec3(index, index / size.x, index / (size.x * size.y)) % size;
    return widths.x == NEVER ? uvec3(NEVER) : (clocks[space].first_group + group) * size + local;
}

// Histories

bool is_unordered(const uint space, const uint difference) {
    return (difference & clocks[space].who) > (difference & ~clocks[space].who);
}

bool is_within(const uint space, const uint difference, const uint scope) {
    uint apart = clocks[space].workgroup | (scope == gl_ScopeSubgroup ? clocks[space].subgroup : 0u);
    return scope == gl_ScopeDevice || (difference & apart) == 0u;
}

// A witness has, from the top: a seal, a detail, the site's number, and whether the access is a matrix's. The two words
// of a record are not written at once, and the seal shows whether they belong together. The detail is a hash of what a
// plain write wrote, and for any other access the clock's `waits`. It is never 0.
const uint SEAL = 0xFF000000u, BY_MATRIX = 1u;

uint seal_of(const uint stamp) {
    return stamp * SCATTER & SEAL;
}

// As in verdicts.py, from the mildest to the worst.
const uint NO_RACE = 0u, ATOMIC_ORDER = 1u, MATRIX_LANES = 2u, UNPUBLISHED = 3u, DOUBTED = 4u, SAME_VALUE = 5u, RACE = 6u;
#define IS_IN(mask, bit) ((mask & 1u << bit) != 0u)

// The masks of a cell's records that are of plain writes, of any plain accesses, and of any reads, and that this access
// may race with.
#define WRITES x
#define PLAIN y
#define READS z
#define RIVALS w

// The scopes within which the site's doubt holds, and within which invocations share a matrix.
#define DOUBT x
#define MATRIX y

// The verdict on an unordered pair: this access's witness, and the rival's record and witness.
// It is one of those that are `possible`.
uint judge(
    const uint space, const uvec4 masks, const uint possible, const uvec2 scopes, const uint site_bits,
    const uint difference, const uint witness, const uint other, const uint said
) {
    uint mine = witness >> site_bits, theirs = said >> site_bits, verdict = RACE;
    uint most = ~SEAL >> site_bits, waits = min(clocks[space].waits + 1u, most);
    bool has_waited = is_within(space, difference, gl_ScopeWorkgroup) && (theirs != waits || waits == most);
    if (IS_IN(possible, SAME_VALUE) && IS_IN(masks.WRITES, other) && (theirs == mine || theirs == 0u)) verdict = SAME_VALUE;
    if (IS_IN(possible, DOUBTED) && is_within(space, difference, scopes.DOUBT)) verdict = DOUBTED;
    if (IS_IN(possible, UNPUBLISHED) && IS_IN(masks.READS, other) && has_waited) verdict = UNPUBLISHED;
    if (IS_IN(possible, MATRIX_LANES) && ((witness | said) & BY_MATRIX) != 0u && is_within(space, difference, scopes.MATRIX)) {
        verdict = MATRIX_LANES;
    }
    if (IS_IN(possible, ATOMIC_ORDER) && !IS_IN(masks.PLAIN, other)) verdict = has_waited ? NO_RACE : ATOMIC_ORDER;
    return verdict;
}

// An access's traits have the number of its history's first record, and these flags. A write that the next barrier will
// not publish is late, and counts as made after that.
const uint OWN_AT = 8u, IS_LATE = 1u << 16, IS_LAST = 1u << 17;

// Adds an access to its histories in `count` cells from the word `first` on, and looks in them for rivals.
void probe_cells(
    const uint space, const uint cell_words, const uvec4 masks, const uvec2 scopes, const uint site_bits,
    const uint possible, const uint traits, const uint site, const uint first, const uint count, const uint value
) {
    uint own = traits >> OWN_AT & 31u;
    uint stamp = clocks[space].stamp;
    if ((traits & IS_LATE) != 0u) stamp = (stamp & ~clocks[space].subgroup_time) + lowest_bit(clocks[space].workgroup_time);
    uint hash = max((value ^ value >> 15u) * SCATTER >> 8u + site_bits, 1u);
    uint witness = (IS_IN(masks.WRITES, own) ? hash : min(clocks[space].waits + 1u, ~SEAL >> site_bits)) << site_bits | site;
    uint at = first, end = first + count * cell_words;
    [[dont_unroll]] do {
        uint history = at + 2u * own;
        uvec2 last = uvec2(atomicExchange(words[history], stamp), atomicExchange(words[history + 1u], witness | seal_of(stamp)));
        uint gap = last.x ^ stamp;
        if (is_unordered(space, gap)) {
            uint place = history + (gap >= clocks[space].tiers.y ? 6u : gap >= clocks[space].tiers.x ? 4u : 2u);
            atomicStore(words[place], last.x, gl_ScopeDevice, 0, 0);
            atomicStore(words[place + 1u], last.y, gl_ScopeDevice, 0, 0);
        }
        [[dont_unroll]] for (uint left = masks.RIVALS; left != 0u; left &= left - 1u) {
            uint other = findLSB(left);
            bool is_displaced = IS_IN(masks.RIVALS, own) && other == own;
            uint rival = atomicLoad(words[at + 2u * other], gl_ScopeDevice, 0, 0);
            rival = is_displaced ? last.x : rival;
            if (is_unordered(space, rival ^ stamp)) {
                uint said = atomicLoad(words[at + 2u * other + 1u], gl_ScopeDevice, 0, 0);
                said = is_displaced ? last.y : said;
                said = (said & SEAL) == seal_of(rival) ? said & ~SEAL : 0u;
                uint verdict = judge(space, masks, possible, scopes, site_bits, rival ^ stamp, witness, other, said);
                if (verdict > worst.x) worst = uvec3(verdict, rival, (said & low_bits(site_bits)) >> 1u);
            }
        }
        at += cell_words;
    } while (count != 1u && at < end);
}

// The same unless `first` is 0. An access may take several calls, and its last returns the worst that any has found.
uvec3 probe(
    const uint space, const uint cell_words, const uvec4 masks, const uvec2 scopes, const uint site_bits,
    const uint possible, const uint traits, const uint site, const uint first, const uint count, const uint value
) {
    if (first != 0u) probe_cells(space, cell_words, masks, scopes, site_bits, possible, traits, site, first, count, value);
    bool is_last = (traits & IS_LAST) != 0u;
    uvec3 found = uvec3(is_last ? worst.x : NO_RACE, worst.yz);
    worst = is_last ? uvec3(NO_RACE) : worst;
    return found;
}

// After a loop of probes. It changes nothing, but a driver then sees that `worst` needs no registers until the next.
void end_probes() {
    worst = uvec3(NO_RACE);
}

void main() {}
