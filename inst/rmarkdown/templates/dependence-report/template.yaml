name: Dependence report
description: >
  Which columns of a data frame are related, which of them directly, and how sure that is.
create_dir: false
