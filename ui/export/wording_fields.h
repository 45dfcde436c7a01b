#pragma once

#include <QScrollArea>

#include "ui/figures/amended.h"

class QFormLayout;
class QLineEdit;

namespace patchscope {

/// A field for a title over the whole figure, and one for each title and note that it has.
class WordingFields : public QScrollArea {
  Q_OBJECT

 public:
  WordingFields();

  /// What the user has typed for a text stays with that text.
  void offer(const Wording& wording);
  Rewording rewording() const;

 signals:
  void changed();

 private:
  QLineEdit* add_field(const QString& label, const QString& text, const QString& if_empty);

  QFormLayout* form_;
  QLineEdit* title_;
  Wording offered_;
  std::map<QString, QString> typed_;
};

}  // namespace patchscope
