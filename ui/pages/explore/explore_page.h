#pragma once

#include <QComboBox>

#include "ui/figures/scene.h"
#include "ui/pages/figure_view.h"
#include "ui/pages/page.h"
#include "ui/widgets/follower.h"

namespace patchscope {

/// A page whose figures come from side jobs and share the selection. It calls ask() whenever the
/// model, the selection or a control may have changed, and its Followers skip what they have.
class ExplorePage : public Page {
 public:
  ExplorePage(Workspace& workspace, const QString& title, const QString& purpose = {});

  bool applies(const Document& document) const final;

 protected:
  /// As Page::applies, but asked once for each new model, since it may copy the parameters.
  virtual bool suits(const Run& /*run*/) const { return true; }
  virtual void ask() = 0;
  /// The model's banks, groupings or sizes may be different. ask() follows.
  virtual void outline_changed() {}

  /// Shows the selection, and changes it on a click. `name` suggests a file name for exports.
  FigureView* make_view(const QString& name, const QString& description);
  /// Quick work may take more of the time than slow work, which leaves the cores to learning.
  enum class Pace { quick, slow };
  Follower* make_follower(const QString& activity, Pace pace = Pace::slow);
  /// A list that refreshes the page when the user chooses from it.
  QComboBox* make_choice(const QString& name, const QString& help, const QStringList& items = {});
  /// Chooses the role for all the exploring pages. Its items are in the order of BankRole.
  QComboBox* make_role_choice();

  /// Has `follower` keep a figure in `view` up to date. `draw` takes a Scene and a Progress.
  template <typename Draw>
  void follow(Follower* follower, FigureView* view, const Follower::Question& question, Draw draw) {
    follower->follow(
        document(), question,
        [draw, drawn = scene()](const Progress& progress) { return draw(drawn, progress); },
        [view](FigurePtr figure) { view->set_figure(std::move(figure)); });
  }

  virtual Scene scene() const;
  /// How this bank is shown.
  BankRole role(int bank) const;
  /// For names and sizes only: the values may be those of an earlier moment.
  const std::vector<FilterBank>& banks() const { return banks_; }
  const std::vector<Grouping>& groupings() const { return groupings_; }
  /// The selected grouping and group, or the first. They need a model with a grouping.
  int grouping() const;
  int group() const;

  void restart() override;

 private:
  void refresh() final;
  void show_selection() final;
  void pick(const Item& item);

  std::vector<FigureView*> views_;
  std::vector<Follower*> followers_;
  std::vector<FilterBank> banks_;
  std::vector<Grouping> groupings_;
  std::optional<Settings> outlined_;
  mutable int judged_generation_ = -1;
  mutable bool suited_ = false;
};

}  // namespace patchscope
