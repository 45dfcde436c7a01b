#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/base/progress.h"
#include "core/models/description.h"
#include "core/models/record.h"

namespace patchscope {

/// A density over whitened patches x ∈ ℝᴸ. It never changes, so any thread may use it. `data` is
/// always (N, L).
///
/// Every model describes itself and draws samples. What else it can do, it offers by deriving from
/// the classes in capabilities.h.
class Model {
 public:
  virtual ~Model() = default;

  virtual std::string kind() const = 0;
  virtual int dimension() const = 0;
  /// The run file's /model group, less its `kind` attribute.
  virtual Record record() const = 0;

  virtual Summary summary() const = 0;
  virtual std::vector<FilterBank> banks() const = 0;
  /// A model that has any offers Groups.
  virtual std::vector<Grouping> groupings() const { return {}; }
  virtual std::optional<PriorCurve> prior_curve() const { return std::nullopt; }

  /// (N, vectors): the coefficients of a basis, or the responses of filters. It is quick, and by
  /// default the dot products with the bank's vectors.
  virtual Matrix activations(int bank, const Matrix& data) const;
  /// (count, L). The same seed gives the same random draws, whatever the parameters.
  virtual Matrix sample(int count, std::uint64_t seed, const Progress& progress = {}) const = 0;

  template <typename Capability>
  bool offers() const {
    return dynamic_cast<const Capability*>(this) != nullptr;
  }
  /// Throws InputError if the model does not offer it.
  template <typename Capability>
  const Capability& as() const {
    if (!offers<Capability>()) refuse(Capability::kOffers);
    return dynamic_cast<const Capability&>(*this);
  }

 private:
  [[noreturn]] void refuse(std::string_view capability) const;
};

using ModelPtr = std::shared_ptr<const Model>;

}  // namespace patchscope
