"""The guided lesson and the pages' examples. They are settings only: every number shown is computed."""
