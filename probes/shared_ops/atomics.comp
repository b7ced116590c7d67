#version 450
// The whole workgroup does each atomic operation on shared memory at once, with operands whose
// observation is the same in any order. A lost, repeated or wrong operation changes it. There is no
// loop, so it ends.
#extension GL_GOOGLE_include_directive : require
#include "../shared/check.glsl"

#define RELAXED gl_ScopeWorkgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed
const uint BIT_WORDS = (LANES + 31) / 32;

shared uint counter, lowest, highest, toggled, exchanged, claimed;
shared int lowest_signed, highest_signed;
shared uint cleared[BIT_WORDS], raised[BIT_WORDS];
shared uint ticket_holders[LANES], displaced_by[LANES + 1], stored[LANES], loaded[LANES];

void main()
{
    // From below zero to above it, so that signed and unsigned order differ.
    const int middle = int(LANES / 2), centred = int((LANE + push.seed % LANES) % LANES) - middle;
    const uint word = LANE / 32, bit = 1u << LANE % 32, opposite = LANES - 1 - LANE;
    const uint word_bits = ~0u >> (32 - min(LANES - word * 32, 32));
    if (LANE == 0) {
        counter = toggled = claimed = 0;
        lowest = highest = 1;
        lowest_signed = highest_signed = 0;
        exchanged = LANES;
    }
    if (bit == 1) {
        cleared[word] = datum(word) | word_bits / 3;
        raised[word] = datum(word) & word_bits / 3;
    }
    loaded[LANE] = datum(LANE);
    barrier();

    const uint ticket = atomicAdd(counter, 1) % LANES;
    ticket_holders[ticket] = datum(LANE);
    atomicMin(lowest, uint(centred));
    atomicMax(highest, uint(centred));
    atomicMin(lowest_signed, centred);
    atomicMax(highest_signed, centred);
    const uint before_and = atomicAnd(cleared[word], ~bit);
    const uint before_or = atomicOr(raised[word], bit);
    atomicXor(toggled, datum(LANE) ^ datum(LANE + 1));
    const uint displaced = min(atomicExchange(exchanged, LANE), LANES);
    displaced_by[displaced] = datum(LANE);
    const uint claimant = atomicCompSwap(claimed, 0, LANE + 1);
    atomicStore(stored[LANE], datum(~LANE), RELAXED);
    const uint load = atomicLoad(loaded[opposite], RELAXED);
    barrier();

    expect(0, counter, LANES);
    expect(1, ticket_holders[ticket], datum(LANE));
    expect(2, lowest, 0);
    expect(3, highest, ~0u);
    expect(4, uint(lowest_signed), uint(-middle));
    expect(5, uint(highest_signed), LANES - 1 - middle);
    expect(6, cleared[word], datum(word) & ~word_bits);
    expect(6, before_and & bit, (datum(word) | word_bits / 3) & bit);
    expect(7, raised[word], word_bits);
    expect(7, before_or & bit, datum(word) & word_bits / 3 & bit);
    expect(8, toggled, datum(0) ^ datum(LANES));
    // Each value is displaced once, but for the last, which stays.
    expect(9, displaced_by[displaced], datum(LANE));
    expect(9, uint(exchanged < LANES && exchanged != displaced), 1);
    expect(10, claimant == 0 ? LANE + 1 : claimant, claimed);
    expect(10, uint(claimed == LANE + 1), uint(claimant == 0));
    expect(11, stored[opposite], datum(~opposite));
    expect(12, load, datum(opposite));
    finish();
}
