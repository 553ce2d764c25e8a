#pragma once

#include <cstddef>
#include <functional>

#include "core/support/control.h"

namespace condep {

using Task = std::function<void(std::size_t task, int worker)>;

/// Runs `body` for each task in 0..tasks-1 on `workers` threads (from Control::workers()), handing
/// tasks out in order. `worker` is below `workers`, for indexing scratch space. Checks for a stop
/// before each task. Joins every thread, then rethrows the first exception.
void parallel_for(Control& control, std::size_t tasks, int workers, const Task& body);

}  // namespace condep
