#include "host.h"

#include <chrono>
#include <new>
#include <string>

#include "core/support/failure.h"

namespace condep {
namespace {

constexpr std::chrono::seconds kProgressDelay{2};

Rcpp::Function package_function(const char* name) {
  return {name, Rcpp::Environment::namespace_env("condep")};
}

class RHost : public Host {
 public:
  explicit RHost(SEXP control) : control_(control) {}

  int threads() override { return Rcpp::as<int>(package_function("thread_count")(control_)); }

  void poll(const char* label, double done, double total) override {
    Rcpp::checkUserInterrupt();
    if (std::chrono::steady_clock::now() - start_ < kProgressDelay) return;
    if (label == nullptr) {
      label = "Working";
      done = total = 0;
    }
    bar_ = package_function("show_progress")(control_, bar_, label, done, total);
  }

 private:
  SEXP control_;
  Rcpp::RObject bar_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

SEXP wrap_failure(const Failure& failure) {
  Rcpp::IntegerVector indices(failure.indices().begin(), failure.indices().end());
  for (int& index : indices) ++index;
  Rcpp::List result =
      Rcpp::List::create(Rcpp::Named("kind") = failure.kind(), Rcpp::Named("indices") = indices);
  result.attr("class") = "condep_failure";
  return result;
}

ColumnKind column_kind(const std::string& kind) {
  if (kind == "category") return ColumnKind::kCategory;
  return kind == "ordered" ? ColumnKind::kOrdered : ColumnKind::kNumber;
}

const double* doubles_of(SEXP values, R_xlen_t length) {
  if (TYPEOF(values) != REALSXP || Rf_xlength(values) != length) fail_damaged_result();
  return REAL_RO(values);
}

}  // namespace

SEXP run(SEXP control, const std::function<SEXP(Control&)>& job) {
  RHost host(control);
  Control core_control(host);
  try {
    return job(core_control);
  } catch (const Failure& failure) {
    return wrap_failure(failure);
  } catch (const std::bad_alloc&) {
    return package_function("abort_memory")(control);
  } catch (const Rcpp::not_compatible&) {
    // R has checked every argument, so only an edited result can lack a part or have a wrong one.
    return package_function("abort_damaged_result")(control);
  } catch (const Rcpp::not_a_matrix&) {
    return package_function("abort_damaged_result")(control);
  } catch (const Rcpp::index_out_of_bounds&) {
    return package_function("abort_damaged_result")(control);
  }
}

void fail_damaged_result() { throw Rcpp::not_compatible("The stored result is damaged."); }

Table table_view(SEXP table) {
  const Rcpp::List fields(table);
  const Rcpp::CharacterVector kinds = fields["kinds"];
  const SEXP values = fields["values"];
  const auto rows = static_cast<R_xlen_t>(Rcpp::as<double>(fields["rows"]));
  const R_xlen_t count = kinds.size();
  const bool is_list = TYPEOF(values) == VECSXP && Rf_xlength(values) == count;

  Table view;
  view.rows = rows;
  for (R_xlen_t j = 0; j < count; ++j) {
    view.kinds.push_back(column_kind(Rcpp::as<std::string>(kinds[j])));
    view.columns.push_back(is_list ? doubles_of(VECTOR_ELT(values, j), rows)
                                   : doubles_of(values, rows * count) + j * rows);
  }
  return view;
}

}  // namespace condep
