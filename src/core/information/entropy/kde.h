#pragma once

#include "core/data/ranked_column.h"
#include "core/support/control.h"

namespace condep {

/// Mutual information from leave-one-out Gaussian kernel densities of the normal scores, within
/// the levels of any category. `columns` are complete: x, then any that are given, then y.
/// In nats, and possibly negative.
double kernel_information(const RankedColumns& columns, Control& control);

}  // namespace condep
