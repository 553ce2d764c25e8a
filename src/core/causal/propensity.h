#pragma once

#include "core/causal/confounding.h"

namespace condep {

/// For each row the chance that `event`, which is 0 or 1, is 1: a logistic regression on `terms`.
Series fitted_chances(const ConfoundingTerms& terms, const Series& event,
                      const EffectSample& sample, Control& control);

}  // namespace condep
