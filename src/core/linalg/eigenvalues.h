#pragma once

// Apart from eigen.h, because it is slow to compile and one file needs it.
#pragma GCC system_header

#include <Eigen/Eigenvalues>
