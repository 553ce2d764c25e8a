#pragma once

#include <vector>

#include "core/causal/learn/family_memory.h"
#include "core/support/control.h"

namespace condep {

/// The families of a DAG with a low score, by node; they belong to `memory`. Up to six nodes it is
/// the lowest. Beyond, it is found by a search over orders (Andrews and others 2023) that is
/// disturbed and resumed in `restarts` rounds (Wienobst, Henckel and Weichwald 2026).
std::vector<const Family*> best_families(FamilyMemory& memory, int restarts, Control& control);

}  // namespace condep
