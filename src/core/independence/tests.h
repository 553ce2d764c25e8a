#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/data/table.h"
#include "core/independence/result.h"
#include "core/independence/smooth/conditional_test.h"
#include "core/regression/variable.h"
#include "core/support/control.h"

namespace condep {

/// Runs one test after another on one thread. The variables must outlive it.
class IndependenceTester {
 public:
  IndependenceTester(TestMethod method, Control& control)
      : method_(method), control_(control), conditional_(control) {}

  /// Tests whether the first two variables are independent given the rest, on the rows in which
  /// all are observed.
  TestResult test(Variables variables);

 private:
  TestResult test_by(TestMethod method, const CompleteCases& cases);

  TestMethod method_;
  Control& control_;
  ConditionalTester conditional_;
};

/// The columns x, y and then those given.
using Statement = std::vector<int>;

std::vector<TestResult> test_statements(const Table& table,
                                        const std::vector<Statement>& statements, TestMethod method,
                                        Control& control);

/// The same for statements 0 to `count` - 1 that are made as they are needed, on any thread.
std::vector<TestResult> test_statements(const Table& table, std::size_t count,
                                        const std::function<Statement(std::size_t)>& statement,
                                        TestMethod method, Control& control);

}  // namespace condep
