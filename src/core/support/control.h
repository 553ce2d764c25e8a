#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <thread>

namespace condep {

/// What the core needs from the program that runs it. Called on the calling thread only.
class Host {
 public:
  virtual ~Host() = default;
  /// The most threads to use. Asked at most once, and only for work that can use them.
  virtual int threads() = 0;
  /// Throws if the user asked to stop. `label` is null when no progress is being counted.
  virtual void poll(const char* label, double done, double total) = 0;
};

/// Unwinds a worker after another thread has failed or been interrupted.
struct Stopped {};

/// One call's threads, stop token and progress. Every thread of the call shares it.
class Control {
 public:
  explicit Control(Host& host);

  /// Throws when the call should stop. Costs about 30 ns; call it at least every 0.1 s.
  void check();

  /// How many threads to give `tasks` independent tasks that take `work` nanoseconds in all.
  /// One inside a parallel loop, so that routines nest freely.
  int workers(std::size_t tasks, double work);

 private:
  friend class Progress;
  friend class ParallelRegion;
  using Clock = std::chrono::steady_clock;

  bool on_calling_thread() const { return std::this_thread::get_id() == calling_thread_; }

  Host& host_;
  std::thread::id calling_thread_;
  Clock::time_point next_poll_;
  int threads_ = 0;
  bool parallel_ = false;
  std::atomic<bool> stopped_{false};
  const char* label_ = nullptr;
  double total_ = 0;
  std::atomic<std::int64_t> done_{0};
};

/// Counts the steps of a long job while in scope. Only the outermost one is shown.
class Progress {
 public:
  /// `label` must outlive this object. A `total` of 0 means that it is unknown.
  Progress(Control& control, const char* label, double total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Counts finished steps, from any thread, and checks for a stop.
  void advance(std::int64_t steps = 1);

 private:
  Control& control_;
  bool shown_;
};

}  // namespace condep
