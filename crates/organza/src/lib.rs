//! A GPU cloth simulator in which nothing ever crosses.
