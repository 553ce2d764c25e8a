#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace condep {

/// The input has no answer. The core knows no names, so it reports the kind of trouble and the
/// variables or nodes involved (from 0), and the caller words the message.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& kind, std::vector<int> indices = {})
      : std::runtime_error(kind), indices_(std::move(indices)) {}
  std::string kind() const { return what(); }
  const std::vector<int>& indices() const { return indices_; }

 private:
  std::vector<int> indices_;
};

}  // namespace condep
