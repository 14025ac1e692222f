mod image;
mod install;
