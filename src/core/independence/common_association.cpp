#include "core/independence/common_association.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/independence/basis.h"
#include "core/independence/evidence.h"
#include "core/support/distributions.h"
#include "core/support/kernels.h"

namespace condep {
namespace {

// The covariance of the cells grows with the square of their number.
constexpr double kMostCells = 400;

// The table of x by y summed over the strata, and its moments under permutation within each.
struct PooledTable {
  PooledTable(const RankedColumn& x, const RankedColumn& y, const RankedColumn& strata);

  Series observed;
  Series expected;
  std::vector<Series> covariance;
};

PooledTable::PooledTable(const RankedColumn& x, const RankedColumn& y, const RankedColumn& strata)
    : observed(x.groups() * y.groups()),
      expected(observed.size()),
      covariance(observed.size(), Series(observed.size())) {
  struct Cell {
    int row;
    int column;
    int index;
  };
  for (int stratum = 0; stratum < strata.groups(); ++stratum) {
    const double n = strata.group_size(stratum);
    if (n < 2) continue;
    Series p(x.groups());
    Series q(y.groups());
    for (int i = strata.starts[stratum]; i < strata.starts[stratum + 1]; ++i) {
      const int row = strata.order[i];
      p[x.group[row]] += 1 / n;
      q[y.group[row]] += 1 / n;
      ++observed[x.group[row] * y.groups() + y.group[row]];
    }
    std::vector<Cell> cells;
    for (int i = 0; i < x.groups(); ++i) {
      for (int j = 0; j < y.groups(); ++j) {
        if (p[i] * q[j] > 0) cells.push_back({i, j, i * y.groups() + j});
      }
    }
    for (const Cell& a : cells) {
      const double mean = n * p[a.row] * q[a.column];
      expected[a.index] += mean;
      for (const Cell& b : cells) {
        covariance[a.index][b.index] += mean * n / (n - 1) * ((a.row == b.row) - p[b.row]) *
                                        ((a.column == b.column) - q[b.column]);
      }
    }
  }
}

struct QuadraticForm {
  double value = 0;
  double rank = 0;
};

// d' V^- d by elimination, passing over the cells that the margins and earlier cells determine.
QuadraticForm quadratic_form(Series d, std::vector<Series> v) {
  constexpr double kDetermined = 1e-7;
  QuadraticForm form;
  for (std::size_t i = 0; i < d.size(); ++i) {
    if (v[i][i] < kDetermined) continue;
    form.value += d[i] * d[i] / v[i][i];
    ++form.rank;
    for (std::size_t j = i + 1; j < d.size(); ++j) {
      const double factor = v[i][j] / v[i][i];
      d[j] -= factor * d[i];
      add_scaled(&v[j][j], -factor, &v[i][j], d.size() - j);
    }
  }
  return form;
}

}  // namespace

TestResult common_association_test(const RankedColumn& x, const RankedColumn& y,
                                   const RankedColumn& strata) {
  TestResult result;
  if (1.0 * x.groups() * y.groups() > kMostCells) return result;
  const PooledTable table(x, y, strata);
  Series excess(table.observed.size());
  double pearson = 0;
  double deviance = 0;
  for (std::size_t cell = 0; cell < excess.size(); ++cell) {
    const double o = table.observed[cell];
    const double e = table.expected[cell];
    if (e == 0) continue;
    excess[cell] = o - e;
    pearson += (o - e) * (o - e) / e;
    deviance += 2 * ((o > 0 ? o * std::log(o / e) : 0) - (o - e));
  }
  const QuadraticForm form = quadratic_form(excess, table.covariance);
  if (form.rank == 0) return result;

  // Like Pearson's statistic, the form overrates a count in a cell that expects almost none. That
  // matters only in the tail, which is therefore put on the scale of the deviance.
  const double tail = std::max(form.value - form.rank - 2 * std::sqrt(2 * form.rank), 0.0);
  result.statistic = form.value - (deviance < pearson ? tail * (1 - deviance / pearson) : 0);
  result.log_p = log_chi_square_tail(result.statistic, form.rank);
  set_association(result, form.value - form.rank, 2 * form.rank,
                  1.0 * (strata.rows() - strata.groups()) * (std::min(x.groups(), y.groups()) - 1));
  return result;
}

}  // namespace condep
