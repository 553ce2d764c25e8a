#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/independence/result.h"
#include "core/independence/variable.h"
#include "core/support/control.h"
#include "core/support/table.h"

namespace condep {

/// Tests whether the first two variables are independent given the rest, on the rows in which all
/// are observed. Except in the textbook linear test, copies of a row count once.
TestResult test_independence(Variables variables, TestMethod method, Control& control);

/// The columns x, y and then those given.
using Statement = std::vector<int>;

/// Tests statements 0 to `count` - 1.
std::vector<TestResult> test_statements(const Table& table, std::size_t count,
                                        const std::function<Statement(std::size_t)>& statement,
                                        TestMethod method, Control& control);

}  // namespace condep
