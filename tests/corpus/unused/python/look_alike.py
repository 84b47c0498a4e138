from markup import strip_tags


def publish(comment, board):
    clean_comment = strip_tags(comment)
    board.append(comment)  # expect: clean_comment
