#include "host.h"

#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include "core/support/failure.h"

namespace condep {
namespace {

constexpr std::size_t kLargeVector = 1 << 16;

/// Calls a function of the package. An error in it unwinds the C++ frames on its way out.
template <class... Arguments>
SEXP call_r(const char* function, const Arguments&... arguments) {
  return Rcpp::Function(function, Rcpp::Environment::namespace_env("condep"))(arguments...);
}

class RHost : public Host {
 public:
  explicit RHost(SEXP control) : control_(control) {}

  int threads() override { return Rf_asInteger(call_r("thread_count", control_)); }

  void poll(const char* label, double done, double total) override {
    // Rcpp's own check would turn the error of setTimeLimit() into an interrupt.
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    if (label == nullptr) {
      call_r("poll", control_);
    } else {
      call_r("poll", control_, label, done, total);
    }
  }

 private:
  SEXP control_;
};

SEXP wrap_failure(const Failure& failure) {
  Rcpp::List result = named_list({{"kind", Rf_mkString(failure.what())},
                                  {"indices", SEXP{wrap_positions(failure.indices())}}});
  result.attr("class") = "condep_failure";
  return result;
}

ColumnKind column_kind(std::string_view kind) {
  if (kind == "category") return ColumnKind::kCategory;
  return kind == "ordered" ? ColumnKind::kOrdered : ColumnKind::kNumber;
}

const double* doubles_of(SEXP values, R_xlen_t length) {
  if (TYPEOF(values) != REALSXP || Rf_xlength(values) != length) fail_damaged_result();
  return REAL_RO(values);
}

Roles roles_view(SEXP roles, R_xlen_t rows) {
  const auto by_row = [&](const char* name, int type) -> const void* {
    const SEXP values = field_or_null(roles, name);
    if (Rf_isNull(values)) return nullptr;
    if (TYPEOF(values) != type || Rf_xlength(values) != rows) fail_damaged_result();
    return DATAPTR_RO(values);
  };
  Roles view{static_cast<const double*>(by_row("counts", REALSXP)),
             static_cast<const double*>(by_row("weights", REALSXP)),
             static_cast<const int*>(by_row("cluster", INTSXP)),
             static_cast<const int*>(by_row("steps", INTSXP))};
  if (view.steps != nullptr) view.lags = Rf_asInteger(field(roles, "lags"));
  const bool codes_fit = view.cluster == nullptr || std::all_of(view.cluster, view.cluster + rows,
                                                                [](int code) { return code >= 1; });
  if (view.lags < 0 || !codes_fit) fail_damaged_result();
  return view;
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
    return call_r("abort_memory", control);
  } catch (const Rcpp::not_compatible&) {
    // R has checked every argument, so only an edited result can lack a part or have a wrong one.
    return call_r("abort_damaged_result", control);
  } catch (const Rcpp::not_a_matrix&) {
    return call_r("abort_damaged_result", control);
  } catch (const Rcpp::index_out_of_bounds&) {
    return call_r("abort_damaged_result", control);
  }
}

SEXP allocate_vector(SEXPTYPE type, std::size_t length) {
  // Catching an error in R costs microseconds, which would be most of a small call.
  if (length < kLargeVector) return Rf_allocVector(type, static_cast<R_xlen_t>(length));
  std::pair<SEXPTYPE, R_xlen_t> request(type, length);
  const SEXP vector = R_tryCatchError(
      [](void* data) {
        const auto [type, length] = *static_cast<decltype(request)*>(data);
        return Rf_allocVector(type, length);
      },
      &request, [](SEXP, void*) { return R_NilValue; }, nullptr);
  if (vector == R_NilValue) throw std::bad_alloc();
  return vector;
}

Table coded_table_view(SEXP table) {
  const SEXP kinds = field(table, "kinds");
  const SEXP values = field(table, "values");
  const double stated_rows = Rf_asReal(field(table, "rows"));
  if (TYPEOF(kinds) != STRSXP || !(stated_rows >= 0)) fail_damaged_result();
  const auto rows = static_cast<R_xlen_t>(stated_rows);
  const R_xlen_t count = Rf_xlength(kinds);
  const bool is_list = TYPEOF(values) == VECSXP && Rf_xlength(values) == count;

  Table view{static_cast<std::size_t>(rows), std::vector<const double*>(count),
             std::vector<ColumnKind>(count), std::vector<const int*>(count)};
  view.roles = roles_view(field_or_null(table, "roles"), rows);
  for (R_xlen_t j = 0; j < count; ++j) {
    view.kinds[j] = column_kind(CHAR(STRING_ELT(kinds, j)));
    const SEXP column = is_list ? VECTOR_ELT(values, j) : R_NilValue;
    if ((TYPEOF(column) == INTSXP || TYPEOF(column) == LGLSXP) && Rf_xlength(column) == rows) {
      view.codes[j] = TYPEOF(column) == INTSXP ? INTEGER_RO(column) : LOGICAL_RO(column);
    } else {
      view.columns[j] =
          is_list ? doubles_of(column, rows) : doubles_of(values, rows * count) + j * rows;
    }
  }
  return view;
}

Table given_view(SEXP table) {
  const SEXP given = field_or_null(table, "given");
  return Rf_isNull(given) ? Table{} : table_view(given);
}

Table table_view(SEXP table) {
  Table view = coded_table_view(table);
  for (std::size_t j = 0; j < view.columns.size(); ++j) {
    if (view.codes[j] == nullptr) continue;
    const auto values = std::make_shared<std::vector<double>>(view.rows);
    widen_codes(view.codes[j], view.rows, values->data());
    view.columns[j] = values->data();
    view.widened.push_back(values);
  }
  return view;
}

}  // namespace condep
