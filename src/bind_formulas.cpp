// The edges that formulas such as y ~ 0.5 * x + z state.

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/support/failure.h"
#include "dag_view.h"
#include "name_numbers.h"
#include "r_code.h"

using namespace condep;
using Rcpp::Named;

namespace {

SEXP last_part(SEXP call) { return CAR(Rf_nthcdr(call, Rf_length(call) - 1)); }

class FormulaReader {
 public:
  FormulaReader(std::size_t formulas, std::size_t max_edges, Control& control)
      : nodes_(formulas, control), max_edges_(max_edges) {}

  /// Returns what is wrong with `formula`, or null.
  const char* read(SEXP formula) {
    causes_.clear();
    coefficients_.clear();
    effects_.clear();
    has_bar_ = false;
    const SEXP right = last_part(formula);
    // R parses `y ~~ x` as `y ~ (~x)`.
    const bool bidirected = is_call(right, tilde_, 1);
    bool joins_variables = false;
    for (const SEXP term : operands(bidirected ? CADR(right) : right, {plus_})) {
      if (removes_variable(term)) return "removal";
      const std::size_t first = causes_.size();
      append_variables(term, causes_);
      coefficients_.resize(causes_.size(), coefficient_of(term));
      joins_variables |= std::any_of(causes_.begin() + first, causes_.end(),
                                     [&](SEXP cause) { return cause != causes_[first]; });
    }
    const bool is_nested = has_bar_ || is_call(CADR(formula), tilde_);
    if (Rf_length(formula) == 3) append_variables(CADR(formula), effects_);

    if (has_dot(causes_) || has_dot(effects_)) return "dot";
    if (effects_.empty() && joins_variables) return "no_effect";
    if (is_nested) return "nested";
    add_edges(bidirected);
    return nullptr;
  }

  Rcpp::List fields() const {
    return Rcpp::List::create(Named("nodes") = nodes_.names(), Named("from") = from_,
                              Named("to") = to_, Named("bidirected") = bidirected_,
                              Named("beta") = beta_);
  }

 private:
  /// As all.vars(), but with repeats.
  void append_variables(SEXP code, std::vector<SEXP>& variables) {
    for (unread_.push_back(code); !unread_.empty();) {
      code = unread_.back();
      unread_.pop_back();
      if (TYPEOF(code) == SYMSXP && code != R_MissingArg) variables.push_back(code);
      if (TYPEOF(code) != LANGSXP) continue;
      has_bar_ |= CAR(code) == bar_;
      const std::size_t first = unread_.size();
      for (SEXP rest = CDR(code); rest != R_NilValue; rest = CDR(rest))
        unread_.push_back(CAR(rest));
      std::reverse(unread_.begin() + first, unread_.end());
    }
  }

  /// The `x - z` of a model formula, but not `x - 1`.
  bool removes_variable(SEXP term) {
    std::vector<SEXP> removed;
    if (is_call(term, minus_)) append_variables(last_part(term), removed);
    return !removed.empty();
  }

  /// The 0.5 of `0.5 * x`, or NA.
  double coefficient_of(SEXP term) const {
    if (!is_call(term, times_, 2) || TYPEOF(CADDR(term)) != SYMSXP) return NA_REAL;
    const bool is_negative = is_call(CADR(term), minus_, 1);
    const SEXP factor = is_negative ? CADR(CADR(term)) : CADR(term);
    const bool is_number = (Rf_isReal(factor) || Rf_isInteger(factor)) && Rf_length(factor) == 1 &&
                           std::isfinite(Rf_asReal(factor));
    return is_number ? (is_negative ? -1 : 1) * Rf_asReal(factor) : NA_REAL;
  }

  bool has_dot(const std::vector<SEXP>& variables) const {
    return std::find(variables.begin(), variables.end(), dot_) != variables.end();
  }

  void add_edges(bool bidirected) {
    if (from_.size() + causes_.size() * effects_.size() > max_edges_) {
      throw Failure("too_many_edges");
    }
    positions_.clear();
    for (const SEXP cause : causes_) positions_.push_back(nodes_.position_of(PRINTNAME(cause)));
    for (const SEXP effect : effects_) {
      from_.insert(from_.end(), positions_.begin(), positions_.end());
      to_.resize(from_.size(), nodes_.position_of(PRINTNAME(effect)));
      beta_.insert(beta_.end(), coefficients_.begin(), coefficients_.end());
    }
    bidirected_.resize(from_.size(), bidirected);
  }

  SEXP tilde_ = Rf_install("~");
  SEXP plus_ = Rf_install("+");
  SEXP minus_ = Rf_install("-");
  SEXP times_ = Rf_install("*");
  SEXP bar_ = Rf_install("|");
  SEXP dot_ = Rf_install(".");

  NameNumbers nodes_;
  std::size_t max_edges_;
  std::vector<int> from_;
  std::vector<int> to_;
  std::vector<bool> bidirected_;
  std::vector<double> beta_;

  // Of the formula that is being read.
  std::vector<SEXP> unread_;
  std::vector<SEXP> causes_;
  std::vector<SEXP> effects_;
  std::vector<double> coefficients_;
  std::vector<int> positions_;
  bool has_bar_ = false;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
bool is_formula_list_cpp(SEXP x) {
  if (TYPEOF(x) != VECSXP) return false;
  for (R_xlen_t i = 0; i < XLENGTH(x); ++i) {
    const SEXP formula = VECTOR_ELT(x, i);
    if (TYPEOF(formula) != LANGSXP || !Rf_inherits(formula, "formula")) return false;
  }
  return XLENGTH(x) > 0;
}

// A formula that cannot be read comes back as a Failure, with its position.
// [[Rcpp::export(rng = false)]]
SEXP formula_fields_cpp(SEXP formulas, double max_edges, SEXP control) {
  return run(control, [&](Control& c) -> SEXP {
    const int count = Rf_length(formulas);
    FormulaReader reader(count, max_edges, c);
    for (int i = 0; i < count; ++i) {
      if (const char* problem = reader.read(VECTOR_ELT(formulas, i))) throw Failure(problem, {i});
    }
    return reader.fields();
  });
}
