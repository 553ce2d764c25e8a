#include "core/support/control.h"

#include <algorithm>

namespace condep {
namespace {

constexpr std::chrono::milliseconds kPollInterval{50};

// Starting and joining a thread takes about 0.1 ms, and counting the cores several times that.
constexpr double kLeastWorkPerThread = 1e6;

}  // namespace

Control::Control(Host& host)
    : host_(host),
      calling_thread_(std::this_thread::get_id()),
      next_poll_(Clock::now() + kPollInterval) {}

void Control::check() {
  if (stopped_.load(std::memory_order_relaxed)) throw Stopped{};
  if (!on_calling_thread()) return;
  const Clock::time_point now = Clock::now();
  if (now < next_poll_) return;
  next_poll_ = now + kPollInterval;
  host_.poll(label_, static_cast<double>(done_.load(std::memory_order_relaxed)), total_);
}

int Control::workers(std::size_t tasks, double work) {
  const double useful = std::min(static_cast<double>(tasks), work / kLeastWorkPerThread);
  if (parallel_ || !(useful >= 2)) return 1;
  if (threads_ == 0) threads_ = std::max(host_.threads(), 1);
  return static_cast<int>(std::min(useful, static_cast<double>(threads_)));
}

Progress::Progress(Control& control, const char* label, double total)
    : control_(control), shown_(!control.parallel_ && control.label_ == nullptr) {
  if (!shown_) return;
  control_.label_ = label;
  control_.total_ = total;
  control_.done_ = 0;
}

Progress::~Progress() {
  if (shown_) control_.label_ = nullptr;
}

void Progress::advance(std::int64_t steps) {
  if (shown_) control_.done_.fetch_add(steps, std::memory_order_relaxed);
  control_.check();
}

}  // namespace condep
