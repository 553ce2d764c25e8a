#include "core/gaussian/search/score.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace condep {
namespace {

// Without dependence, -(n - 2.5) log(1 - r^2) is chi-square far into the tail (Bartlett's
// correction). With n in its place, few rows and many pairs give dozens of false edges.
constexpr double kBartlettRows = 2.5;
// A move must improve the score by more than rounding could.
constexpr double kTiedScore = 1e-9;

constexpr double kEbicGamma = 0.5;
constexpr double kLeastAdaptiveGamma = 0.75;

double default_gamma(ScoreKind kind, double n, double pairs) {
  if (kind == ScoreKind::kAdaptive) return adaptive_gamma(n, pairs);
  return kind == ScoreKind::kEbic ? kEbicGamma : 0;
}

}  // namespace

// The second value is where the score becomes consistent when pairs far outnumber rows (Chen and
// Chen 2008). The first edge then costs 2 log(pairs), which noise seldom reaches.
double adaptive_gamma(double n, double pairs) {
  if (pairs <= n) return kLeastAdaptiveGamma;
  return std::max(kLeastAdaptiveGamma, 1 - std::log(n) / (2 * std::log(pairs)));
}

double adaptive_price(double n, double pairs, double gamma, std::size_t edges) {
  const auto k = static_cast<double>(edges);
  return std::log(n) + (2 * k > pairs ? 0 : 2 * gamma * std::log((pairs - k + 1) / k));
}

ScoreKind score_kind(const std::string& name) {
  if (name == "bic") return ScoreKind::kBic;
  if (name == "ebic") return ScoreKind::kEbic;
  return name == "aic" ? ScoreKind::kAic : ScoreKind::kAdaptive;
}

Score::Score(const Moments& moments, ScoreKind kind, std::optional<double> gamma)
    : moments_(moments),
      kind_(kind),
      pairs_(static_cast<double>(moments.cor.size() - moments.cor.rows()) / 2),
      gamma_(gamma.value_or(default_gamma(kind, moments.n, pairs_))),
      spent_rows_(kind == ScoreKind::kAdaptive ? kBartlettRows : 0),
      most_rows_(moments.pair_n.size() == 0 ? moments.n : moments.pair_n.maxCoeff()) {}

double Score::price(std::size_t edges) const {
  const double bic = std::log(moments_.n);
  switch (kind_) {
    case ScoreKind::kAic:
      return 2;
    case ScoreKind::kBic:
      return bic;
    case ScoreKind::kEbic:
      return bic + 4 * gamma_ * std::log(static_cast<double>(moments_.cor.rows()));
    case ScoreKind::kAdaptive:
      break;
  }
  return adaptive_price(moments_.n, pairs_, gamma_, edges);
}

double Score::allowance(Move move, std::size_t edges) const {
  return ((move.adds ? -price(edges + 1) : price(edges)) - kTiedScore) / rows(move.edge);
}

double Score::per_row(const Estimate& estimate) const {
  const std::vector<Pair> edges = estimate.graph.edges();
  double penalty = 0;
  double inverse_rows = 0;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    penalty += price(k + 1);
    // An edge that no row bears on is there only if it must be, and so is in every graph.
    inverse_rows += 1 / std::max(rows(edges[k]), 1.0) / static_cast<double>(edges.size());
  }
  return estimate.log_det + penalty * inverse_rows;
}

}  // namespace condep
