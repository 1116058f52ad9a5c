"""The frozen records that reflection gives."""
