//! numlane's special functions.

numlane_link::side_module!();
