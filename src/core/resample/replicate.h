#pragma once

// The one loop over resamples, and the bootstrap of any procedure that gives a graph.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/data/table.h"
#include "core/graph/undirected.h"
#include "core/resample/resample.h"

namespace condep {

/// What one resample gave. For a graph, that is its edges and a value for each.
struct Replicate {
  std::vector<Pair> edges;
  std::vector<double> values;
  std::string failure{};  ///< its kind, or empty
};

/// Makes and analyses resample number `index`, on any thread. Throws a Failure if it cannot.
using Trial = std::function<Replicate(std::size_t index, RandomStream&, Control&)>;

/// The resamples `first` to `first + count - 1`.
struct Chunk {
  std::uint64_t seed;
  std::size_t first;
  std::size_t count;
};

/// Each replicate depends on the seed and its number alone, so not on how the resamples are shared
/// among threads or calls. A Failure is recorded, and the others go on.
std::vector<Replicate> replicate(const Trial& trial, Chunk chunk, Control& control);

/// Procedures may be called from several threads at once.
using MomentsProcedure = std::function<Replicate(SampleMoments, RandomStream&, Control&)>;
using TableProcedure =
    std::function<Replicate(const Table& table, const Table& given, RandomStream&, Control&)>;

Trial on_moments(Resampler resampler, MomentsProcedure procedure);

/// Draws the units of `table` with replacement. The values of both tables must outlive the
/// trial.
Trial on_tables(const Table& table, const Table& given, TableProcedure procedure);

}  // namespace condep
