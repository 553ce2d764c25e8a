#include "core/support/parallel.h"

#include <atomic>
#include <exception>
#include <future>
#include <mutex>
#include <system_error>
#include <vector>

namespace condep {

/// Marks a Control as shared between threads, and keeps the first exception that any of them met.
class ParallelRegion {
 public:
  explicit ParallelRegion(Control& control) : control_(control) { control_.parallel_ = true; }
  ~ParallelRegion() {
    control_.parallel_ = false;
    control_.stopped_ = false;
  }
  ParallelRegion(const ParallelRegion&) = delete;
  ParallelRegion& operator=(const ParallelRegion&) = delete;

  template <class Work>
  void guard(const Work& work) noexcept {
    try {
      work();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!error_) error_ = std::current_exception();
      control_.stopped_ = true;
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  Control& control_;
  std::mutex mutex_;
  std::exception_ptr error_;
};

void parallel_for(Control& control, std::size_t tasks, int workers, const Task& body) {
  std::atomic<std::size_t> next{0};
  const auto take_tasks = [&](int worker) {
    for (std::size_t task = next++; task < tasks; task = next++) {
      control.check();
      body(task, worker);
    }
  };
  if (workers <= 1) return take_tasks(0);

  ParallelRegion region(control);
  {
    std::vector<std::future<void>> others;  // Each joins its thread when destroyed.
    others.reserve(workers);
    for (int worker = 1; worker < workers; ++worker) {
      try {
        others.push_back(std::async(std::launch::async,
                                    [&, worker] { region.guard([&] { take_tasks(worker); }); }));
      } catch (const std::system_error&) {
        break;  // The system has no more threads; those that started share the tasks.
      }
    }
    region.guard([&] {
      take_tasks(0);
      for (const std::future<void>& other : others) {
        while (other.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
          control.check();
        }
      }
    });
  }
  region.rethrow();
}

}  // namespace condep
