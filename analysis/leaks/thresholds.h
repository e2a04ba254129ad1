// The thresholds of the leak method, each with its reason. docs/leaks.md explains the method.
// A position is a share of the run, from 0 to 1. A share of the heap is of its median size after warm-up.
#pragma once

#include <array>
#include <cstddef>

namespace heapscope::threshold {

// What is looked at.

/// A line through fewer points cannot be tested.
constexpr std::size_t censuses_to_accuse = 6;
/// With fewer, a leak under ordinary noise would go unseen, so silence means nothing.
constexpr std::size_t censuses_to_clear = 10;
/// Services load and fill caches in about the first third of a test run.
constexpr double warm_up = 1.0 / 3;
/// A program that lets go of its data from here on is exiting.
constexpr double exit = 0.88;
/// A leak that some event sets off is tested as starting here, midway through what can still be seen.
constexpr double late_start = 0.6;
/// A dip this many times as deep as any other, and over this share of the run at most, tells nothing of the trend.
constexpr double lone_dip = 2;
constexpr double dip_length = 0.07;
/// How many blocks a floor is taken in. Fine blocks give more evidence, and coarse ones see under longer batches.
constexpr std::array<std::size_t, 3> blocks{24, 12, 6};

// What counts as evidence, as false discovery rates across all bands.

/// The share of runs that may be accused by chance. The conditions further down bring it lower.
constexpr double evidence = 0.02;
constexpr double good_evidence = 1e-3;
constexpr double strong_evidence = 1e-5;
/// Enough to mention large growth, which accuses nobody.
constexpr double weak_evidence = 0.1;
/// Growth of this share of the heap is mentioned whatever the evidence.
constexpr double huge = 0.5;
/// Healthy bands drift with their input, so growth under this share of the band needs good evidence.
constexpr double drift = 1.0 / 3;
/// So does growth under this many times the deepest fall of its floor, which shows that the band gives memory back.
constexpr double past_falls = 3;

// What matters, as shares of the heap.

/// A leak of 1% spreads over about three bands, of which only one may be its own.
constexpr double leak = 0.0035;
/// Growth that starts late or is less sure must be larger. A compiler's last passes gain up to 1%.
constexpr double late_leak = 0.02;
/// A band that moves less is not tested, which spares the others its share of the false discoveries.
constexpr double movement = leak / 7;
/// One block of GHC's heap, in bytes.
constexpr double least_bytes = 4096;
/// So much changing tells of the whole program, and not of one table in it.
constexpr double large = 0.1;

// What a sign of ending is.

/// The later half of the growth is slower than this share of the earlier. A leak that slows its program down as the
/// square root keeps 0.75, and a cache of random keys that is 95% full keeps 0.37.
constexpr double slowing = 0.4;
/// A line that turns flat has this many times less squared error than one that goes on.
constexpr double better_fit = 3;
/// The program has phases if the floors of the other bands move by this share of the heap, and dwarf the growth.
constexpr double phases = 0.25;
constexpr double dwarfing = 10;
/// Steady growth from nothing triples the heap after warm-up. Twice that is a phase that builds something.
constexpr double built_late = 6;

// Growth in steps, as of an array that doubles, has too few for a test and is told by its shape.

/// Start-up seldom loads more than three tables with rests between them.
constexpr std::size_t steps = 4;
/// With no test behind it, it must be a large share of the heap.
constexpr double staircase = 0.25;
/// The fourth-last doubling is a sixteenth of the whole.
constexpr double least_step = 0.04;
/// The next step is overdue once the mean rate has fallen to this share of what it was before the last.
constexpr double overdue = 0.75;
/// An array that is still doubling took its last step in about the second half of the run.
constexpr double last_step = 0.45;

// A build-up: the heap rises to one great hump.

/// Times its lowest size, and in bytes. Batches and a steady heap's spikes stay below these.
constexpr double build_up_height = 3;
constexpr double build_up_bytes = 1 << 20;
/// The heap rests at a size if a fifth of its points lie within this share of its peak of one another.
constexpr double resting = 0.04;
/// The build-up lasts while the heap is above this share of its height.
constexpr double build_up_foot = 0.2;
/// The median of a pyramid is half of its height, and that of a heap which warms up and stays is nearly all of it.
constexpr double build_up_median = 0.75;
/// A chain of thunks dips once as it is forced. Falls that add up to more heights than this are of repeated batches.
constexpr double build_up_falls = 1.6;
/// The classic one lasts nearly the whole run, and takes a while to build.
constexpr double classic_length = 0.7;
constexpr double classic_rise = 0.25;
/// A list or a thunk chain is at most its links, their contents, a pair and the stack, and nearly all of the heap.
constexpr std::size_t classic_bands = 4;
constexpr double classic_share = 0.95;

/// A band is named for a build-up if it has this share of the largest one's area.
constexpr double suspect = 0.1;
/// Bands that correlate so well are parts of one structure.
constexpr double in_step = 0.98;

}  // namespace heapscope::threshold
