#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "bind_ggm.h"
#include "core/resample/draw_summary.h"

using namespace condep;

namespace {

Grouped grouped_from(const Rcpp::NumericVector& values, const Rcpp::IntegerVector& groups) {
  if (values.size() != groups.size()) fail_damaged_result();
  return {values.begin(), groups.begin(), static_cast<std::size_t>(values.size())};
}

SEXP wrap_numbers(const std::vector<double>& values) {
  return Rcpp::NumericVector::import_transform(values.begin(), values.end(), nan_to_na);
}

/// As run(), for a job whose indices can be out of range only in a damaged result.
template <class Job>
SEXP run_on_draws(SEXP settings, const Job& job) {
  return run(settings, [&](Control& control) -> SEXP {
    try {
      return job(control);
    } catch (const std::out_of_range&) {
      fail_damaged_result();
    }
  });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP sum_by_node_cpp(Rcpp::IntegerMatrix pairs, Rcpp::NumericVector pcor,
                     const std::vector<int>& counts, int size, SEXP settings) {
  return run(settings, [&](Control& control) {
    const std::vector<Pair> edges = pairs_from(pairs, size);
    const auto listed = std::accumulate(counts.begin(), counts.end(), R_xlen_t{0});
    const auto negative = [](int count) { return count < 0; };
    if (listed != pairs.nrow() || listed != pcor.size() ||
        std::any_of(counts.begin(), counts.end(), negative)) {
      fail_damaged_result();
    }
    const NodeSums sums = sum_by_node(edges, pcor.begin(), counts, size, control);
    return named_list({{"resample", wrap_positions(sums.resample)},
                       {"node", wrap_positions(sums.node)},
                       {"degree", wrap_numbers(sums.degree)},
                       {"strength", wrap_numbers(sums.strength)},
                       {"expected_influence", wrap_numbers(sums.expected_influence)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP pair_places_cpp(Rcpp::IntegerMatrix pairs, int size, SEXP settings) {
  return run(settings, [&](Control& control) {
    const std::vector<int> places = pair_places(pairs_from(pairs, size), size, control);
    return wrap_positions(places);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP sparse_intervals_cpp(Rcpp::NumericVector values, Rcpp::IntegerVector groups,
                          const std::vector<int>& totals, double conf_level, SEXP settings) {
  return run_on_draws(settings, [&](Control& control) {
    const Intervals intervals =
        sparse_intervals(grouped_from(values, groups), totals, conf_level, control);
    return named_list(
        {{"low", wrap_numbers(intervals.low)}, {"high", wrap_numbers(intervals.high)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP sparse_cor_cpp(const std::vector<double>& reference, Rcpp::NumericVector values,
                    Rcpp::IntegerVector places, Rcpp::IntegerVector resamples, int times,
                    SEXP settings) {
  return run_on_draws(settings, [&](Control& control) {
    if (places.size() != values.size() || times < 0) fail_damaged_result();
    return wrap_numbers(
        sparse_cor(reference, grouped_from(values, resamples), places.begin(), times, control));
  });
}
