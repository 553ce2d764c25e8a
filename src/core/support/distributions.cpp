#include "core/support/distributions.h"

#include <algorithm>
#include <array>
#include <boost/math/tools/config.hpp>
#include <boost/version.hpp>

// Boost 1.74 copies a constexpr table of factorials to the stack at each look-up.
#if BOOST_VERSION < 107500
#undef BOOST_MATH_HAVE_CONSTEXPR_TABLES
#undef BOOST_MATH_CONSTEXPR_TABLE_FUNCTION
#define BOOST_MATH_CONSTEXPR_TABLE_FUNCTION
#endif

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <utility>

#include "core/support/simd.h"

namespace condep {
namespace {

namespace math = boost::math;
namespace policies = boost::math::policies;

// Promotion to long double would make every call several times slower.
constexpr policies::policy<
    policies::promote_double<false>, policies::domain_error<policies::ignore_error>,
    policies::pole_error<policies::ignore_error>, policies::overflow_error<policies::ignore_error>,
    policies::evaluation_error<policies::ignore_error>>
    kPolicy;

constexpr double kRootTwo = 1.41421356237309504880;
// Beyond this, a tail is its density divided by the density's rate of decay, to three digits.
constexpr double kTinyTail = 1e-290;

bool is_central(double probability) { return std::abs(probability - 0.5) <= 0.425; }

// Wichura's (1988) algorithm AS 241 needs no logarithm in the middle, where most draws fall.
template <class Numbers>
CONDEP_INLINE void to_central_quantile(Numbers& value) {
  static constexpr double kAbove[] = {
      3.387132872796366608,  133.14166789178437745, 1971.5909503065514427, 13731.693765509461125,
      45921.953931549871457, 67265.770927008700853, 33430.575583588128105, 2509.0809287301226727};
  static constexpr double kBelow[] = {
      1.0000000000000000000, 42.313330701600911252, 687.1870074920579083,  5394.1960214247511077,
      21213.794301586595867, 39307.89580009271061,  28729.085735721942674, 5226.495278852545925};
  const Numbers centred = value - 0.5;
  const Numbers r = 0.180625 - centred * centred;
  Numbers above = kAbove[7] * r + kAbove[6];
  Numbers below = kBelow[7] * r + kBelow[6];
#pragma GCC unroll 6
  for (int power = 5; power >= 0; --power) {
    above = above * r + kAbove[power];
    below = below * r + kBelow[power];
  }
  value = centred * above / below;
}

double tail_quantile(double probability) {
  return -kRootTwo * math::erfc_inv(2 * probability, kPolicy);
}

}  // namespace

double normal_quantile(double probability) {
  if (!is_central(probability)) return tail_quantile(probability);
  to_central_quantile(probability);
  return probability;
}

// Taking the tails in a pass of their own spares the others a branch that cannot be foreseen.
void normal_quantiles(double* values, std::size_t count) {
  constexpr std::size_t kBlock = 64;
  std::array<std::pair<double*, double>, kBlock> tails;
  for (std::size_t first = 0; first < count; first += kBlock) {
    const std::size_t end = std::min(first + kBlock, count);
    std::size_t in_tails = 0;
    for (std::size_t i = first; i < end; ++i) {
      tails[in_tails] = {values + i, values[i]};
      in_tails += is_central(values[i]) ? 0 : 1;
    }
    vectorized([=](auto build) CONDEP_KERNEL {
      using Pack = typename decltype(build)::Pack;
      std::size_t i = first;
      for (; i + kLanes <= end; i += kLanes) {
        Pack pack = *pack_at<Pack>(values + i);
        to_central_quantile(pack);
        *pack_at<Pack>(values + i) = pack;
      }
      for (; i < end; ++i) to_central_quantile(values[i]);
    });
    for (std::size_t k = 0; k < in_tails; ++k) *tails[k].first = tail_quantile(tails[k].second);
  }
}

double chi_square_tail(double x, double df) {
  if (x <= 0) return 1;
  if (std::isinf(x)) return 0;
  return math::gamma_q(df / 2, x / 2, kPolicy);
}

double chi_square_tail_quantile(double probability, double df) {
  return 2 * math::gamma_q_inv(df / 2, probability, kPolicy);
}

double log_chi_square_tail(double x, double df) {
  const double tail = chi_square_tail(x, df);
  if (!(tail < kTinyTail)) return std::log(tail);
  return df / 2 * std::log(x / 2) - x / 2 - log_gamma(df / 2) - std::log((x - df) / 2 + 1);
}

double log_beta_tail(double x, double a, double b) {
  const double tail = math::ibetac(a, b, x, kPolicy);
  if (!(tail < kTinyTail)) return std::log(tail);
  const double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
  return a * std::log(x) + b * std::log1p(-x) - log_beta - std::log(b * x - (a - 1) * (1 - x));
}

double digamma(double x) { return math::digamma(x, kPolicy); }

double log_gamma(double x) { return math::lgamma(x, kPolicy); }

double log_factorial(int count) {
  constexpr int kTabulated = 256;
  static const auto table = [] {
    std::array<double, kTabulated> logs{};
    for (int i = 0; i < kTabulated; ++i) logs[i] = log_gamma(i + 1.0);
    return logs;
  }();
  return count < kTabulated ? table[count] : log_gamma(count + 1.0);
}

}  // namespace condep
