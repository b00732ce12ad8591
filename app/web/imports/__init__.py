"""The "Open" control, which imports boards, replays and screenshots."""
