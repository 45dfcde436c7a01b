#pragma once

#include <mutex>

#include "core/models/bilinear_mixture/component.h"
#include "core/models/capabilities.h"
#include "core/models/diagram.h"
#include "core/models/shared_bases.h"

namespace patchscope::bilinear_mixture {

inline constexpr const char* kKind = "bilinear-mixture";
inline constexpr const char* kTitle = "Mixture of bilinear models";

/// u = R x takes a whitened patch to orthonormal coordinates of the pixels.
struct PixelCoordinates {
  /// Throws InputError if `matrix` is singular.
  explicit PixelCoordinates(Matrix matrix);

  Matrix from_whitened;  ///< R, (L, L).
  Matrix to_whitened;
  double log_determinant = 0;
};

/// K components over u = R x. Its likelihood, samples and posteriors are exact.
class Mixture final : public Scorer,
                      public Encoder,
                      public Groups,
                      public Diagrammed,
                      public SharedBases {
 public:
  /// `added_variance` is that of the white noise which learning added to the patches. The density
  /// includes it, and shared_bases() takes it out again.
  Mixture(std::shared_ptr<const PixelCoordinates> coordinates, std::vector<Component> components,
          float added_variance = 0);
  /// Throws InputError.
  static std::shared_ptr<const Mixture> load(const Record& record);

  const std::shared_ptr<const PixelCoordinates>& coordinates() const { return coordinates_; }
  const std::vector<Density>& components() const { return components_; }

  std::string kind() const override { return kKind; }
  int dimension() const override { return components_.front().dimension(); }
  Record record() const override;

  Matrix sample(int count, std::uint64_t seed, const Progress& progress) const override;
  Estimate log_likelihood(const Matrix& data, const Annealing& annealing,
                          const Progress& progress) const override;
  std::unique_ptr<Energy> joint_energy() const override;
  std::vector<GaussiansOnBasis> shared_bases() const override;

  std::vector<LatentBlock> latents() const override;
  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override;
  Matrix decode(const Matrix& codes, const Matrix& data) const override;

  // What the figures show, in mixture_description.cpp.
  Summary summary() const override;
  std::vector<FilterBank> banks() const override;
  std::vector<Grouping> groupings() const override;
  Diagram diagram(const Matrix& patch, const Matrix& code) const override;
  Matrix activations(int bank, const Matrix& data) const override;
  Matrix group_activity(int grouping, const Matrix& data) const override;
  Matrix sample_group(int grouping, int group, int count, std::uint64_t seed,
                      const Progress& progress) const override;

 private:
  /// There are too many features and groups to show, so each component has its leading ones.
  struct Shown {
    Matrix features;  ///< (K · a few, L), in orthonormal coordinates.
    Matrix by_component;
    Matrix by_group;
    std::vector<int> groups;  ///< k J + j, for each row of `by_group`.
  };

  int size() const { return static_cast<int>(components_.size()); }
  int groups_each() const { return components_.front().groups(); }
  /// The component that a row of codes makes most probable.
  int chosen_component(std::span<const float> code) const;
  /// (K, J).
  Matrix weights() const;
  Matrix draw(const Matrix& weights, int count, std::uint64_t seed, const Progress& progress) const;
  const Shown& shown() const;

  std::shared_ptr<const PixelCoordinates> coordinates_;
  std::vector<Density> components_;
  float added_variance_;
  mutable std::once_flag shown_found_;
  mutable Shown shown_;
};

}  // namespace patchscope::bilinear_mixture
