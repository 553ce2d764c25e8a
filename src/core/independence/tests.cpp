#include "core/independence/tests.h"

#include <algorithm>
#include <utility>

#include "core/independence/conditional_test.h"
#include "core/independence/discrete_test.h"
#include "core/independence/linear_test.h"
#include "core/independence/rank_test.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

constexpr std::size_t kFewestRows = 4;

TestMethod resolve(TestMethod method, const Variable& x, const Variable& y,
                   const Variables& given) {
  if (method == TestMethod::kLinear || method == TestMethod::kDiscrete) return method;
  // Two categories have no shape: every dependence is in their table.
  if (given.empty() && x.is_category() && y.is_category()) return TestMethod::kDiscrete;
  const auto is_discrete = [](const Variable* variable) { return variable->is_discrete(); };
  const bool all_discrete =
      x.is_discrete() && y.is_discrete() && std::all_of(given.begin(), given.end(), is_discrete);
  return method == TestMethod::kAutomatic && all_discrete ? TestMethod::kDiscrete
                                                          : TestMethod::kNonlinear;
}

// A key that does not depend on the order of the arguments, the rows or the units.
std::pair<double, double> fitting_order(const Variable& variable) {
  if (variable.is_category()) return {0, variable.ranked().groups()};
  return {1, inner(variable.standard_values(), variable.features().column(0))};
}

TestResult nonlinear_test(const Variable& x, const Variable& y, const Variables& given,
                          Control& control) {
  if (x.is_constant() || y.is_constant()) return {};
  if (given.empty()) return y.is_category() ? rank_test(y, x) : rank_test(x, y);
  // Forward selection depends on which variable is fitted first, and the answer must not.
  return fitting_order(y) < fitting_order(x) ? conditional_test(y, x, given, control)
                                             : conditional_test(x, y, given, control);
}

}  // namespace

TestResult test_independence(Variables variables, TestMethod method, Control& control) {
  CompleteCases cases(std::move(variables));
  const std::size_t observed = cases.rows();
  if (method != TestMethod::kLinear) cases.drop_copies();
  const Variable& x = cases[0];
  const Variable& y = cases[1];
  Variables given = cases.from(2);
  if (method != TestMethod::kLinear) {
    const auto is_constant = [](const Variable* variable) { return variable->is_constant(); };
    given.erase(std::remove_if(given.begin(), given.end(), is_constant), given.end());
  }
  method = resolve(method, x, y, given);
  TestResult result;
  if (x.rows() >= kFewestRows) {
    if (method == TestMethod::kLinear) result = linear_test(x, y, given, control);
    if (method == TestMethod::kDiscrete) result = discrete_test(x, y, given);
    if (method == TestMethod::kNonlinear) result = nonlinear_test(x, y, given, control);
  }
  result.method = method;
  result.rows = x.rows();
  result.copies = observed - x.rows();
  return result;
}

std::vector<TestResult> test_statements(const Table& table, std::size_t count,
                                        const std::function<Statement(std::size_t)>& statement,
                                        TestMethod method, Control& control) {
  const auto variables = variables_of(table);
  std::vector<TestResult> results(count);
  const double nanoseconds_per_row = method == TestMethod::kLinear ? 20 : 500;
  const double work = nanoseconds_per_row * static_cast<double>(table.rows * count);

  Progress progress(control, "Testing", count);
  const int workers = control.workers(count, work);
  parallel_for(control, count, workers, [&](std::size_t task, int) {
    Variables involved;
    for (const int column : statement(task)) involved.push_back(variables[column].get());
    results[task] = test_independence(std::move(involved), method, control);
    progress.advance();
  });
  return results;
}

}  // namespace condep
