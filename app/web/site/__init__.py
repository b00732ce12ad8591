"""The site itself: its password, its About page and its crawling rules."""
