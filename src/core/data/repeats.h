#pragma once

#include <cstddef>

#include "core/data/table.h"
#include "core/support/control.h"

namespace condep {

/// The number of rows that repeat an earlier one, if the table looks multiplied by a join; else 0.
/// Rounded or counted values make rows equal by chance too, but then also rows that differ in just
/// one column. A join makes only the first kind.
std::size_t joined_copies(const Table& table, Control& control);

}  // namespace condep
