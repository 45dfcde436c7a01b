#pragma once

#include <QPoint>

#include "core/analysis/patch/place.h"
#include "ui/figures/views/photograph_views.h"
#include "ui/pages/explore/explore_page.h"

namespace patchscope {

/// The patch that the Patch page is about, and the photograph that it offers.
class PatchChoice : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// (1, L); empty while there is none.
  const Matrix& patch() const { return patch_; }
  const std::optional<PatchPlace>& place() const { return place_; }
  /// Differs whenever the patch or the encoding does.
  int serial() const { return serial_; }
  /// The top left pixel of the box, if the patch comes from the photograph.
  const std::optional<QPoint>& box() const { return box_; }

  Encoding encoding() const { return encoding_; }
  const Photograph& photograph() const { return photograph_; }
  int photograph_serial() const { return photograph_serial_; }

  void choose(const Run& run, int number);
  /// Needs a photograph, and moves the box inside it.
  void choose(const Run& run, QPoint box);
  void set_photograph(Photograph photograph);
  void set_encoding(Encoding encoding);
  void clear();

 signals:
  void changed();

 private:
  Matrix patch_;
  std::optional<PatchPlace> place_;
  std::optional<QPoint> box_;
  Photograph photograph_;
  Encoding encoding_ = Encoding::mean;
  int serial_ = 0;
  int photograph_serial_ = 0;
};

/// A part of the Patch page, which follows the choice.
class PatchTab : public ExplorePage {
 public:
  PatchTab(Workspace& workspace, PatchChoice& choice, const QString& title);

 protected:
  PatchChoice& choice() const { return choice_; }
  /// For work on the patch, which a drag over the photograph changes at every frame.
  Follower* make_patch_follower(const QString& activity);
  Scene scene() const override;
  /// Called only while there is a patch of this run.
  virtual void ask_about_patch() = 0;

 private:
  void ask() final;

  PatchChoice& choice_;
};

}  // namespace patchscope
