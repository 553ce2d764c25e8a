#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/data/table.h"
#include "core/independence/result.h"
#include "core/independence/sample.h"
#include "core/independence/smooth/conditional_test.h"
#include "core/support/control.h"

namespace condep {

/// Runs one test after another on one thread. The variables must outlive it.
class IndependenceTester {
 public:
  IndependenceTester(TestMethod method, Control& control, Estimates estimates = Estimates::kNeeded)
      : method_(method), control_(control), conditional_(control, estimates) {}

  /// Tests whether x and y are independent given the rest. Counts need the linear test, or the
  /// discrete one without weights and clusters; the linear test of a category takes no counts with
  /// those either.
  TestResult test(const Cases& cases);

 private:
  TestResult test_by(TestMethod method, const Cases& cases);

  TestMethod method_;
  Control& control_;
  ConditionalTester conditional_;
};

std::vector<TestResult> test_statements(const Table& table,
                                        const std::vector<Statement>& statements, TestMethod method,
                                        Control& control);

/// The same for statements 0 to `count` - 1 that are made as they are needed, on any thread.
std::vector<TestResult> test_statements(const Table& table, std::size_t count,
                                        const std::function<Statement(std::size_t)>& statement,
                                        TestMethod method, Control& control);

}  // namespace condep
