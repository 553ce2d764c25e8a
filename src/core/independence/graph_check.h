#pragma once

#include <vector>

#include "core/data/table.h"
#include "core/independence/result.h"
#include "core/support/control.h"

namespace condep {

/// Tests each pair (from[i], to[i]) that an undirected graph leaves unjoined for dependence of any
/// shape, given neighbours that separate it. `neighbours` has a sorted list for each node. Any
/// columns after the nodes are given in every test.
std::vector<TestResult> test_missing_edges(const Table& table, const std::vector<int>& from,
                                           const std::vector<int>& to,
                                           const std::vector<std::vector<int>>& neighbours,
                                           Control& control);

}  // namespace condep
