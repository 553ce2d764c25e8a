#include "core/moments/moments.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "core/data/ranks.h"
#include "core/linalg/spectrum.h"
#include "core/moments/em.h"
#include "core/moments/pair_size.h"
#include "core/moments/polychoric.h"
#include "core/moments/tails.h"
#include "core/support/distributions.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

// Numbers with no more distinct values than a scale from 0 to 10 are taken as ordinal.
constexpr int kMostOrdinalValues = 11;
// With more levels an ordered factor is as good as continuous, and its tables are mostly empty.
constexpr int kMostOrderedLevels = 50;
constexpr double kSortNanoseconds = 15;

bool is_ordinal(ColumnKind kind, int distinct) {
  return distinct <= (kind == ColumnKind::kOrdered ? kMostOrderedLevels : kMostOrdinalValues);
}

/// The score of each code, given how often each occurs. The last code is the missing value.
std::vector<double> scores_of_codes(const std::vector<int>& counts, CorMethod method,
                                    const std::optional<NormalScores>& complete_scores) {
  std::vector<double> scores(counts.size(), std::numeric_limits<double>::quiet_NaN());
  const double observed = std::accumulate(counts.begin(), counts.end() - 1, 0.0);
  double below = 0;
  double level = 0;
  for (std::size_t code = 0; code + 1 < counts.size(); ++code) {
    if (counts[code] == 0) continue;
    const double mid_rank = below + (counts[code] + 1) / 2.0;
    below += counts[code];
    if (method == CorMethod::kPolychoric) {
      scores[code] = level++;
    } else if (method == CorMethod::kSpearman) {
      scores[code] = mid_rank;
    } else if (complete_scores && counts.back() == 0) {
      scores[code] = (*complete_scores)(mid_rank);
    } else {
      scores[code] = normal_quantile(mid_rank / (observed + 1));
    }
  }
  return scores;
}

Eigen::MatrixXd z_scores(const Table& table, const std::vector<ColumnSummary>& columns,
                         Control& control) {
  Eigen::MatrixXd scores(table.rows, columns.size());
  standardize(table, columns, 0, scores, control);
  return scores;
}

SampleMoments describe(const Table& table, Control& control) {
  SampleMoments moments;
  moments.n = static_cast<double>(table.rows);
  moments.columns = summarize_columns(table, control);
  moments.mean = Eigen::VectorXd::Zero(table.columns.size());
  moments.sd = Eigen::VectorXd::Ones(table.columns.size());
  return moments;
}

/// Product-moment correlations of the table, which holds the scores of `method`.
SampleMoments product_moments(const Table& table, CorMethod method, bool for_tests,
                              Control& control) {
  SampleMoments moments = describe(table, control);
  const std::vector<ColumnSummary>& columns = moments.columns;
  const bool complete = std::all_of(columns.begin(), columns.end(),
                                    [&](const auto& column) { return column.count == moments.n; });
  const Eigen::MatrixXd scores = complete ? Eigen::MatrixXd() : z_scores(table, columns, control);
  EmEstimate em;
  if (complete) {
    moments.cor = pearson(table, columns, control);
  } else {
    em = estimate_by_em(scores, control);
    moments.cor = std::move(em.cor);
    moments.pair_n = std::move(em.pair_n);
    moments.sparse_pair_n = std::move(em.sparse_pair_n);
    moments.shrinkage = em.shrinkage;
  }
  if (method == CorMethod::kPearson) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      moments.mean[j] = columns[j].mean + (complete ? 0 : em.mean[j] * columns[j].sd);
      moments.sd[j] = columns[j].sd * (complete ? 1 : em.sd[j]);
    }
  }
  moments.pair_n = given_all_others(moments.pair_n, moments.n);
  if (for_tests && !complete) raise_to_least_sizes(scores, moments, control);
  if (method == CorMethod::kSpearman) allow_for_ranks(moments, control);
  if (for_tests) allow_for_tails(moments, control);
  return moments;
}

/// Correlations of the latent variables behind a table whose ordered columns hold 0, 1, 2, ...
SampleMoments latent_moments(const Table& table, Control& control) {
  SampleMoments moments = describe(table, control);
  for (int j = 0; j < moments.mean.size(); ++j) {
    if (table.kinds[j] != ColumnKind::kOrdered) continue;
    moments.ordinal.push_back(j);
    if (moments.columns[j].two_valued) moments.two_level.push_back(j);
  }
  const LatentCorrelations latent(table, moments.columns, control);
  moments.cor = latent.cor();
  moments.repaired_eigenvalue = repair_correlation(moments.cor, control);
  set_latent_pair_n(latent, moments, control);
  return moments;
}

}  // namespace

CorMethod cor_method(const std::string& name) {
  if (name == "normal_scores") return CorMethod::kNormalScores;
  if (name == "spearman") return CorMethod::kSpearman;
  return name == "polychoric" ? CorMethod::kPolychoric : CorMethod::kPearson;
}

MomentsEstimator::MomentsEstimator(Table table, CorMethod method, Control& control)
    : table_(std::move(table)), method_(method), coded_(table_.columns.size()) {
  if (method == CorMethod::kPearson) return;
  const int workers =
      control.workers(coded_.size(), kSortNanoseconds * table_.rows * coded_.size());
  parallel_for(control, coded_.size(), workers, [&](std::size_t j, int) {
    Ranking ranking = rank_values(table_.columns[j], table_.rows);
    Coded coded{std::move(ranking.group), ranking.groups()};
    std::replace(coded.codes.begin(), coded.codes.end(), Ranking::kMissing, coded.distinct);
    if (method != CorMethod::kPolychoric || is_ordinal(table_.kinds[j], coded.distinct)) {
      coded_[j] = std::move(coded);
    }
  });
}

Eigen::MatrixXd MomentsEstimator::scores(const std::vector<int>& rows, Control& control) const {
  std::optional<NormalScores> complete_scores;
  if (method_ == CorMethod::kNormalScores) complete_scores.emplace(rows.size());
  Eigen::MatrixXd scores(rows.size(), coded_.size());
  const int workers = control.workers(coded_.size(), 4.0 * scores.size());
  parallel_for(control, coded_.size(), workers, [&](std::size_t j, int) {
    double* column = scores.col(j).data();
    const std::vector<int>& codes = coded_[j].codes;
    if (codes.empty()) {
      for (const int row : rows) *column++ = table_.columns[j][row];
      return;
    }
    std::vector<int> counts(coded_[j].distinct + 1);
    for (const int row : rows) ++counts[codes[row]];
    const std::vector<double> score_of = scores_of_codes(counts, method_, complete_scores);
    for (const int row : rows) *column++ = score_of[codes[row]];
  });
  return scores;
}

SampleMoments MomentsEstimator::estimate(const std::vector<int>& rows, Control& control,
                                         bool for_tests) const {
  const Eigen::MatrixXd values = scores(rows, control);
  Table table{rows.size(), {}, {}};
  bool any_ordinal = false;
  for (std::size_t j = 0; j < coded_.size(); ++j) {
    const bool ordinal = is_latent(j);
    any_ordinal = any_ordinal || ordinal;
    table.columns.push_back(values.col(j).data());
    table.kinds.push_back(ordinal ? ColumnKind::kOrdered : ColumnKind::kNumber);
  }
  return any_ordinal ? latent_moments(table, control)
                     : product_moments(table, method_, for_tests, control);
}

SampleMoments estimate_moments(const Table& table, CorMethod method, Control& control,
                               bool for_tests) {
  if (method == CorMethod::kPearson) return product_moments(table, method, for_tests, control);
  std::vector<int> rows(table.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return MomentsEstimator(table, method, control).estimate(rows, control, for_tests);
}

}  // namespace condep
