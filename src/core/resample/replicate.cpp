#include "core/resample/replicate.h"

#include <limits>
#include <utility>

#include "core/resample/units.h"
#include "core/support/failure.h"
#include "core/support/parallel.h"

namespace condep {

std::vector<Replicate> replicate(const Trial& trial, Chunk chunk, Control& control) {
  std::vector<Replicate> replicates(chunk.count);
  Progress progress(control, "Resampling", static_cast<double>(chunk.count));
  // The cost of a resample is unknown, and even two may take minutes.
  const int workers = control.workers(chunk.count, std::numeric_limits<double>::infinity());
  parallel_for(control, chunk.count, workers, [&](std::size_t task, int) {
    RandomStream random(chunk.seed, chunk.first + task);
    try {
      replicates[task] = trial(chunk.first + task, random, control);
    } catch (const Failure& failure) {
      replicates[task].failure = failure.kind();
    }
    progress.advance();
  });
  return replicates;
}

Trial on_moments(Resampler resampler, MomentsProcedure procedure) {
  return [resampler = std::move(resampler), procedure = std::move(procedure)](
             std::size_t index, RandomStream& random, Control& control) {
    return procedure(resampler(index, random, control), random, control);
  };
}

Trial on_tables(const Table& table, const Table& given, TableProcedure procedure) {
  return [table, given, units = DrawnUnits(table), procedure = std::move(procedure)](
             std::size_t, RandomStream& random, Control& control) {
    const RowChoice chosen = units.with_replacement(random);
    return procedure(ChosenRows(table, chosen).table(), ChosenRows(given, {chosen.rows}).table(),
                     random, control);
  };
}

}  // namespace condep
