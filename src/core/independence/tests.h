#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/independence/result.h"
#include "core/independence/variable.h"
#include "core/support/control.h"
#include "core/support/table.h"

namespace condep {

/// Tests whether x and y are independent given `given`. All are complete and have the same rows.
TestResult test_independence(const Variable& x, const Variable& y, Variables given,
                             TestMethod method, Control& control);

/// The columns x, y and then those given.
using Statement = std::vector<int>;

/// Tests statements 0 to `count` - 1, each on the rows in which its columns are observed.
std::vector<TestResult> test_statements(const Table& table, std::size_t count,
                                        const std::function<Statement(std::size_t)>& statement,
                                        TestMethod method, Control& control);

}  // namespace condep
