#include "core/causal/instrumental.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/causal/weighted_model.h"
#include "core/support/failure.h"

namespace condep {

InstrumentalEffect instrumental_effect(Confounding& confounding, int x, int y,
                                       const InstrumentSet& set) {
  const EffectSample& sample = confounding.sample();
  const RoleVariance& roles = sample.roles();
  for (const int end : {x, y}) {
    if (!sample.varies(end)) throw Failure("constant_column", {end});
  }
  SeriesList instruments;
  for (const int node : set.instruments) {
    for (Series& term : sample.linear_terms(node)) instruments.push_back(std::move(term));
  }
  const Series exposure = sample.centred(x);
  const Series outcome = sample.centred(y);
  SeriesList causes = instruments;
  causes.push_back(copy_of(exposure));
  WeightedModel model(confounding.terms(set.given, causes, outcome), sample.mass(),
                      confounding.control());
  const double covariates = model.parameters();
  const Series x_left = model.residuals(copy_of(exposure));
  Series noise = model.residuals(copy_of(outcome));
  for (std::size_t k = 0; k < instruments.size(); ++k) model.add(copy_of(instruments[k]));
  const double count = model.parameters() - covariates;
  const double first_df = roles.cases() - model.parameters();
  if (first_df < 1) throw Failure("few_rows", {x});

  const Series first_noise = model.residuals(copy_of(exposure));
  Series lever = copy_of(x_left);
  add_scaled(lever.data(), -1, first_noise.data(), lever.size());
  const double moved = sample.sum(lever, lever);
  if (moved <= kCollinearShare * sample.sum(exposure, exposure)) throw Failure("collinear", {x});
  scale(lever, 1 / moved);
  const double slope = sample.sum(lever, noise);
  add_scaled(noise.data(), -slope, x_left.data(), noise.size());

  const bool is_classical = !confounding.is_flexible() && sample.is_simple();
  const auto variance = [&](const Series& errors, double df) {
    if (is_classical) return sample.sum(errors, errors) / df / moved;
    return roles.variance(times(lever, errors).data()) * (roles.cases() - 1) / df;
  };
  const double df = roles.cases() - covariates - 1;
  return {{slope, std::sqrt(variance(noise, df)),
           is_classical ? df : std::min(df, roles.df(lever.data()))},
          1 / (count * variance(first_noise, first_df))};
}

}  // namespace condep
