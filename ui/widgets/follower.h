#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "ui/state/document.h"

namespace patchscope {

/// Keeps the answer to one question about the shown model up to date. A new question is answered at
/// once; a model that trains is followed quietly, in a share of the time. As a widget it shows
/// progress, errors and Cancel, and otherwise takes no room.
class Follower : public QWidget {
 public:
  /// All that the answer depends on, but for the model.
  using Question = std::vector<int>;

  /// `duty` is as in Job::set_duty.
  Follower(const QString& activity, double duty);

  /// Does nothing if the answer is there or on its way. `work` and `done` are as in Job.
  template <typename Work, typename Done>
  void follow(const Document& document, const Question& question, Work work, Done done) {
    const Need need = weigh(document, question);
    if (need == Need::none) return;
    again_ = [this, work, done] { asked_.start(work, done); };
    if (need == Need::now) again_();
    if (need == Need::next) asked_.keep_up(work, done);
    if (need == Need::quietly) quiet_.keep_up(work, done);
  }

  /// Lets the work under way finish even when the question changes, so that a drag gets a stream of
  /// answers. `done` may then receive the answer to an earlier question.
  void set_patient() { patient_ = true; }

  /// Stops, and forgets what was asked.
  void reset();
  bool busy() const { return asked_.busy() || quiet_.busy(); }

 private:
  enum class Need { none, now, next, quietly };

  Need weigh(const Document& document, const Question& question);

  Job asked_;
  Job quiet_;
  std::optional<Question> question_;
  ModelPtr model_;
  std::function<void()> again_;
  bool patient_ = false;
};

}  // namespace patchscope
