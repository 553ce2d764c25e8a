#include "core/causal/path_analysis.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/data/columns.h"
#include "core/linalg/cholesky.h"
#include "core/linalg/dense.h"
#include "core/linalg/spectrum.h"
#include "core/support/failure.h"

namespace condep {
namespace {

/// A function of the slopes, with its derivatives. A slope may come more than once.
struct Linearised {
  double value = 0;
  std::vector<std::pair<const Slope*, double>> derivatives;

  Linearised plus(double factor, const Linearised& other) const {
    Linearised sum{value + factor * other.value, derivatives};
    for (const auto& [slope, derivative] : other.derivatives) {
      sum.derivatives.emplace_back(slope, factor * derivative);
    }
    return sum;
  }
};

/// A weighted sum of columns.
struct PathCombination {
  std::vector<int> columns;
  std::vector<double> weights;
};

/// The regressions of a plan, fitted to standardised columns.
class FittedPlan {
 public:
  FittedPlan(const EffectPlan& plan, Eigen::MatrixXd cor, double rows,
             const std::vector<std::vector<int>>& columns, Control& control)
      : plan_(plan), cor_(std::move(cor)), rows_(rows), columns_(columns), control_(control) {
    for (const Regression& regression : plan.regressions) fits_.push_back(fit(regression));
  }

  double value(const Slope& slope) const {
    if (slope.regression == Slope::kUnidentified) return kNoEstimate;
    return -fits_[slope.regression].residual.weights[position(slope)];
  }

  double parameters(const Slope& slope) const {
    return static_cast<double>(fits_[slope.regression].residual.columns.size());
  }

  double free_share(const Slope& slope) {
    Fit& fit = fits_[slope.regression];
    std::vector<double> inverse(fit.regressors.size());
    inverse[position(slope)] = 1;
    fit.factor.solve(inverse.data());
    return 1 / inverse[position(slope)];
  }

  // To first order, a row moves the estimate by the sum over regressions of (b'v)(a'v) / n, where v
  // is the row, a'v the residual, and b the derivatives times the regressors' inverse covariance.
  // Isserlis's theorem gives the covariance of two such products.
  double variance(const Linearised& effect) {
    if (std::isnan(effect.value)) return kNoEstimate;
    std::map<int, PathCombination> levers;
    for (const auto& [slope, derivative] : effect.derivatives) {
      const std::vector<int>& regressors = fits_[slope->regression].regressors;
      PathCombination& lever = levers[slope->regression];
      if (lever.columns.empty()) lever = {regressors, std::vector<double>(regressors.size())};
      lever.weights[position(*slope)] += derivative;
    }
    for (auto& [regression, lever] : levers) fits_[regression].factor.solve(lever.weights.data());

    double sum = 0;
    for (auto first = levers.begin(); first != levers.end(); ++first) {
      control_.check();
      const auto end = plan_.is_plain ? std::next(first) : levers.end();
      for (auto second = first; second != end; ++second) {
        const PathCombination& a1 = fits_[first->first].residual;
        const PathCombination& a2 = fits_[second->first].residual;
        const PathCombination& b1 = first->second;
        const PathCombination& b2 = second->second;
        sum += (first == second ? 1 : 2) *
               (covariance(b1, b2) * covariance(a1, a2) + covariance(b1, a2) * covariance(a1, b2));
      }
    }
    return std::max(sum, 0.0) / rows_;
  }

 private:
  struct Fit {
    std::vector<int> regressors;
    Cholesky factor;
    /// The regressors and then the response.
    PathCombination residual;
  };

  Fit fit(const Regression& regression) const {
    control_.check();
    Fit fit;
    for (const int node : regression.regressors) {
      fit.regressors.insert(fit.regressors.end(), columns_[node].begin(), columns_[node].end());
    }
    if (rows_ < static_cast<double>(fit.regressors.size()) + 2) {
      throw Failure("few_rows", {regression.response});
    }
    const int response = columns_[regression.response].at(0);
    if (!fit.factor.factor(cor_.data(), cor_.rows(), fit.regressors, kLeastVariance)) {
      throw Failure("collinear", {regression.response});
    }
    fit.residual.columns = fit.regressors;
    for (const int column : fit.regressors) fit.residual.weights.push_back(-cor_(column, response));
    fit.factor.solve(fit.residual.weights.data());
    fit.residual.columns.push_back(response);
    fit.residual.weights.push_back(1);
    return fit;
  }

  std::size_t position(const Slope& slope) const {
    const std::vector<int>& regressors = fits_[slope.regression].regressors;
    return std::find(regressors.begin(), regressors.end(), columns_[slope.from].at(0)) -
           regressors.begin();
  }

  double covariance(const PathCombination& a, const PathCombination& b) const {
    double sum = 0;
    for (std::size_t j = 0; j < b.columns.size(); ++j) {
      for (std::size_t i = 0; i < a.columns.size(); ++i) {
        sum += a.weights[i] * cor_(a.columns[i], b.columns[j]) * b.weights[j];
      }
    }
    return sum;
  }

  const EffectPlan& plan_;
  Eigen::MatrixXd cor_;
  double rows_;
  const std::vector<std::vector<int>>& columns_;
  Control& control_;
  std::vector<Fit> fits_;
};

/// The sum, over the paths from x to y along `edges`, of the product of their slopes. It takes one
/// pass in each direction, however many paths there are. `edges` are in topological order.
Linearised sum_of_paths(const std::vector<const Slope*>& edges, int x, int y,
                        const FittedPlan& fitted) {
  std::map<int, double> from_x{{x, 1}};
  std::map<int, double> to_y{{y, 1}};
  for (const Slope* edge : edges) from_x[edge->to] += from_x[edge->from] * fitted.value(*edge);
  Linearised sum{from_x[y], {}};
  for (auto last = edges.rbegin(); last != edges.rend(); ++last) {
    const Slope* edge = *last;
    to_y[edge->from] += fitted.value(*edge) * to_y[edge->to];
    sum.derivatives.emplace_back(edge, from_x[edge->from] * to_y[edge->to]);
  }
  return sum;
}

/// Of the sample's cases.
struct Spread {
  Eigen::MatrixXd cor;
  std::vector<double> sd;
};

Spread spread_of(const Table& table, const EffectSample& sample, Control& control) {
  Spread spread;
  if (sample.mass().empty()) {
    const std::vector<ColumnSummary> summaries = summarize_columns(table, control);
    for (const ColumnSummary& summary : summaries) spread.sd.push_back(summary.sd);
    spread.cor = pearson(table, summaries, control);
    return spread;
  }
  Eigen::MatrixXd scaled(table.rows, table.columns.size());
  for (Eigen::Index j = 0; j < scaled.cols(); ++j) {
    const Series values(table.columns[j], table.columns[j] + table.rows);
    const double mean = sample.mean(values);
    for (Eigen::Index row = 0; row < scaled.rows(); ++row) {
      scaled(row, j) = (values[row] - mean) * std::sqrt(sample.mass()[row]);
    }
    spread.sd.push_back(scaled.col(j).norm());
  }
  spread.cor = gram(scaled, control);
  scale_to_correlation(spread.cor);
  return spread;
}

}  // namespace

PathAnalysis path_analysis(const EffectPlan& plan, const std::vector<Path>& paths,
                           const EffectSample& sample, Control& control) {
  const int x = plan.total.from;
  const int y = plan.total.to;
  Table table{sample.rows(), {}, {}};
  std::vector<std::vector<int>> columns(sample.table().columns.size());
  SeriesList indicators;
  for (const int node : sample.covariates(regression_nodes(plan))) {
    const std::size_t first = table.columns.size();
    if (sample.table().kinds[node] != ColumnKind::kCategory) {
      table.columns.push_back(sample.table().columns[node]);
    } else {
      for (Series& term : sample.linear_terms(node)) {
        indicators.push_back(std::move(term));
        table.columns.push_back(indicators.data()[indicators.size() - 1]);
      }
    }
    for (std::size_t j = first; j < table.columns.size(); ++j) {
      columns[node].push_back(static_cast<int>(j));
    }
  }
  table.kinds.assign(table.columns.size(), ColumnKind::kNumber);
  const auto check_varies = [&](const Slope& slope) {
    for (const int end : {slope.from, slope.to}) {
      if (columns[end].empty()) throw Failure("constant_column", {end});
    }
  };
  check_varies(plan.total);
  for (const Slope& edge : plan.edges) {
    if (edge.regression != Slope::kUnidentified) check_varies(edge);
  }

  Spread spread = spread_of(table, sample, control);
  const double cases = sample.roles().cases();
  const double r = spread.cor(columns[x].at(0), columns[y].at(0));
  FittedPlan fitted(plan, std::move(spread.cor), cases, columns, control);
  const double unit = spread.sd[columns[y].at(0)] / spread.sd[columns[x].at(0)];
  const auto size_of = [&](const Linearised& effect) {
    return EffectSize{unit * effect.value, unit * std::sqrt(fitted.variance(effect))};
  };

  std::vector<const Slope*> direct_edges;
  std::vector<const Slope*> other_edges;
  std::map<std::pair<int, int>, const Slope*> edge_between;
  for (const Slope& edge : plan.edges) {
    (edge.from == x && edge.to == y ? direct_edges : other_edges).push_back(&edge);
    edge_between[{edge.from, edge.to}] = &edge;
  }
  const Linearised adjusted = sum_of_paths({&plan.total}, x, y, fitted);
  Linearised direct = sum_of_paths(direct_edges, x, y, fitted);
  Linearised indirect = sum_of_paths(other_edges, x, y, fitted);
  Linearised total = direct.plus(1, indirect);
  complete_split(adjusted, total, direct, indirect);

  EffectSplit effects{size_of(total), size_of(direct), size_of(indirect), {}};
  for (const Path& path : paths) {
    std::vector<const Slope*> edges;
    for (std::size_t i = 0; i < path.steps.size(); ++i) {
      edges.push_back(edge_between.at({path.nodes[i], path.nodes[i + 1]}));
    }
    effects.paths.push_back(size_of(sum_of_paths(edges, x, y, fitted)));
  }
  const double crude_error = std::sqrt(std::max(1 - r * r, 0.0) / (cases - 2));
  PathAnalysis result{
      std::move(effects), size_of(adjusted), {unit * r, unit * crude_error, cases - 2}};
  if (plan.total.regression != Slope::kUnidentified) {
    result.adjusted.df = cases - fitted.parameters(plan.total);
    result.adjusted.std_error *= std::sqrt(cases / result.adjusted.df);
    result.free_share = fitted.free_share(plan.total);
  }
  return result;
}

}  // namespace condep
