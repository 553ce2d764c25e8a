#pragma once

// The one place that includes Eigen. Its headers raise warnings of their own, which compilers do
// not print for what a system header includes.
#pragma GCC system_header

#include <Eigen/Core>
