#include "core/regression/linear_families.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/moments/sample_size.h"
#include "core/regression/partial_factor.h"

namespace condep {
namespace {

// Added to the diagonal, so that every fit leaves a residual. A level of one category often follows
// from another category, and would otherwise outweigh all else.
constexpr double kNumberRidge = 1e-9;
constexpr double kIndicatorRidge = 1e-4;
// So few that no predictor pays its price.
constexpr double kNoRowsLeft = 1e-2;

double few_rows_factor(double n, int predictor) {
  return n / std::max(n - predictor - 1.5, kNoRowsLeft);
}

/// log det of a symmetric matrix, given its entries on and below the diagonal.
template <class Entry>
double small_log_det(int size, const Entry& entry) {
  if (size == 1) return std::log(std::max(entry(0, 0), kNumberRidge));
  std::vector<double> lower(size * size);
  double sum = 0;
  for (int i = 0; i < size; ++i) {
    double* row = &lower[i * size];
    for (int j = 0; j <= i; ++j) {
      double left = entry(i, j);
      for (int k = 0; k < j; ++k) left -= row[k] * lower[j * size + k];
      row[j] = j < i ? left / lower[j * size + j] : std::sqrt(std::max(left, kNumberRidge));
    }
    sum += 2 * std::log(row[i]);
  }
  return sum;
}

}  // namespace

LinearFamilies::LinearFamilies(const Moments& moments, std::vector<int> starts, FamilyPrices prices)
    : moments_(moments),
      starts_(std::move(starts)),
      squares_(moments.cor.diagonal()),
      parent_prices_{0},
      slope_prices_{0} {
  const double n = moments.n;
  for (int node = 0; node < size(); ++node) {
    squares_.segment(starts_[node], width(node)).array() +=
        width(node) > 1 ? kIndicatorRidge : kNumberRidge;
    const double price = prices.strictness * prices.of_parent(node + 1, size());
    parent_prices_.push_back(parent_prices_.back() + price * few_rows_factor(n, node + 1));
  }
  double of_column = 0;
  for (int column = 1; column <= starts_.back(); ++column) {
    slope_prices_.push_back(slope_prices_.back() + of_column);
    of_column += prices.strictness * std::log(n) * few_rows_factor(n, column);
  }
  if (moments.pair_n.size() > 0) set_surcharges();
}

void LinearFamilies::set_surcharges() {
  surcharges_.setZero(size(), size());
  for (int a = 0; a < size(); ++a) {
    for (int b = 0; b < a; ++b) {
      double excess = 0;
      for (int i = starts_[a]; i < starts_[a + 1]; ++i) {
        for (int j = starts_[b]; j < starts_[b + 1]; ++j) {
          excess += std::max(cases() / std::max(pair_size(moments_, {i, j}), 1.0) - 1, 0.0);
        }
      }
      surcharges_(a, b) = surcharges_(b, a) =
          price(width(a), 1, width(b)) * excess / (width(a) * width(b));
    }
  }
}

// The node's own columns are chosen last. What they explain of another node is what it would
// explain of them.
FamilyFit LinearFamilies::fit(int node, const std::vector<int>& parents) const {
  const double n = cases();
  FamilyFit fit{0, std::vector<double>(size())};
  PartialFactor factor(squares_);
  const auto choose = [&](int member) {
    double log_det = 0;
    for (int column = starts_[member]; column < starts_[member + 1]; ++column) {
      log_det += 2 * std::log(factor.add(column, moments_.cor.col(column).data())[column]);
    }
    return log_det;
  };
  for (const int parent : parents) {
    choose(parent);
    fit.score += surcharge(parent, node);
  }
  const int own = width(node);
  const int count = static_cast<int>(parents.size());
  const int columns = static_cast<int>(factor.chosen().size());
  const double paid = price(own, count, columns);
  const Eigen::VectorXd before = factor.squares();
  fit.score += n * choose(node) + paid;

  const auto log_det_left = [&](int other, int chosen) {
    const int first = starts_[other];
    return small_log_det(width(other), [&](int i, int j) {
      double left = i == j ? squares_[first + i] : moments_.cor(first + i, first + j);
      for (int k = 0; k < chosen; ++k)
        left -= factor.part(k)[first + i] * factor.part(k)[first + j];
      return left;
    });
  };
  for (int other = 0; other < size(); ++other) {
    const double was = before[starts_[other]];
    const double is = factor.squares()[starts_[other]];
    if (is <= 0) continue;  // in the family
    const double cost = price(own, count + 1, columns + width(other)) - paid;
    // log(x) <= x - 1 spares most logarithms.
    if (width(other) == 1 && n * (was - is) <= cost * is) continue;
    const double explained =
        width(other) == 1 ? std::log(was / is)
                          : log_det_left(other, columns) - log_det_left(other, columns + own);
    fit.gains[other] = n * explained - cost - surcharge(other, node);
  }

  const Eigen::MatrixXd root = factor.inverse_root();
  int first = 0;
  for (const int parent : parents) {
    const auto log_det_precision = [&](int chosen) {
      return small_log_det(width(parent), [&](int i, int j) {
        return root.row(first + i).head(chosen).dot(root.row(first + j).head(chosen));
      });
    };
    const double saved = paid - price(own, count - 1, columns - width(parent));
    fit.gains[parent] = saved + surcharge(parent, node) -
                        n * (log_det_precision(columns + own) - log_det_precision(columns));
    first += width(parent);
  }
  return fit;
}

}  // namespace condep
